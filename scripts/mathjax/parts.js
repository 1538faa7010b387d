// The parts of MathJax that go into the bundle. Left out on purpose are the packages that load
// code or write links, styles and HTML: require, autoload, html, texhtml, unicode, bbox and action.
import "@mathjax/src/js/input/tex/ams/AmsConfiguration.js";
import "@mathjax/src/js/input/tex/boldsymbol/BoldsymbolConfiguration.js";
import "@mathjax/src/js/input/tex/cancel/CancelConfiguration.js";
import "@mathjax/src/js/input/tex/centernot/CenternotConfiguration.js";
import "@mathjax/src/js/input/tex/color/ColorConfiguration.js";
import "@mathjax/src/js/input/tex/configmacros/ConfigMacrosConfiguration.js";
import "@mathjax/src/js/input/tex/extpfeil/ExtpfeilConfiguration.js";
import "@mathjax/src/js/input/tex/gensymb/GensymbConfiguration.js";
import "@mathjax/src/js/input/tex/mathtools/MathtoolsConfiguration.js";
import "@mathjax/src/js/input/tex/newcommand/NewcommandConfiguration.js";
import "@mathjax/src/js/input/tex/textcomp/TextcompConfiguration.js";
import "@mathjax/src/js/input/tex/textmacros/TextMacrosConfiguration.js";
import "@mathjax/src/js/input/tex/upgreek/UpgreekConfiguration.js";

import "@mathjax/mathjax-stix2-font/js/svg/dynamic/accents.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/arrows.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/calligraphic.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/cyrillic.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/dingbats.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/double-struck.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/fraktur.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/greek.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/latin.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/latin-b.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/latin-bi.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/latin-i.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/math.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/monospace.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/sans-serif.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/script.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/shapes.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/stretchy.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/symbols.js";
import "@mathjax/mathjax-stix2-font/js/svg/dynamic/variants.js";

export { liteAdaptor } from "@mathjax/src/js/adaptors/liteAdaptor.js";
export { RegisterHTMLHandler } from "@mathjax/src/js/handlers/html.js";
export { TeX } from "@mathjax/src/js/input/tex.js";
export { Configuration } from "@mathjax/src/js/input/tex/Configuration.js";
export { MapHandler } from "@mathjax/src/js/input/tex/MapHandler.js";
export { ParseUtil } from "@mathjax/src/js/input/tex/ParseUtil.js";
export { CommandMap, MacroMap } from "@mathjax/src/js/input/tex/TokenMap.js";
export { mathjax } from "@mathjax/src/js/mathjax.js";
export { SVG } from "@mathjax/src/js/output/svg.js";
