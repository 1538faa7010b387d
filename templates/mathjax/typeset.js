// Sets MathJax up, and gives the function that reportgen/prose/mathjax.py calls.
// scripts/mathjax/build.sh makes the bundle that defines `MathJax`.
const { mathjax, CommandMap, Configuration, MacroMap, MapHandler, ParseUtil, SVG, TeX } = MathJax;

// Commands of LaTeX and of its usual packages that MathJax lacks.
const MACROS = {
  argmax: "\\operatorname*{arg\\,max}",
  argmin: "\\operatorname*{arg\\,min}",
  plim: "\\operatorname*{plim}",
  operatornamewithlimits: "\\operatorname*",
  bm: "\\boldsymbol",
  bold: "\\mathbf",
  mathbold: "\\boldsymbol",
  mathbbm: "\\mathbb",
  mathds: "\\mathbb",
  emph: "\\textit",
  textmd: "\\textrm",
  underbar: "\\underline",
  overbar: "\\overline",
  widebar: "\\overline",
  hdots: "\\ldots",
  dag: "\\dagger",
  ddag: "\\ddagger",
  nicefrac: ["{}^{#1}\\!/_{#2}", 2],
  sfrac: "\\nicefrac",
  widecheck: "\\check",
  medspace: "\\:",
  thickspace: "\\;",
  bra: ["\\langle #1|", 1],
  ket: ["|#1\\rangle", 1],
  braket: ["\\langle #1\\rangle", 1],
  llbracket: "⟦",
  rrbracket: "⟧",
  nsubset: "⊄",
  nsupset: "⊅",
  Perp: "⫫",
  Vbar: "⫫",
  euro: "\\text{€}",
  pounds: "\\text{£}",
  ensuremath: ["\\TextOrMath{$#1$}{#1}", 1],
  TextOrMath: ["#2", 2],
  mathpalette: ["\\mathchoice{#1\\displaystyle{#2}}{#1\\textstyle{#2}}" +
    "{#1\\scriptstyle{#2}}{#1\\scriptscriptstyle{#2}}", 2],
  protect: "",
  relax: "",
  xspace: "",
  qedhere: "",
};
for (const name of ["arcctg", "arctg", "ch", "cosec", "cotg", "ctg", "cth", "sh", "tg", "th"]) {
  MACROS[name] = `\\operatorname{${name}}`;
}
const PACKAGES = [
  ...["base", "ams", "boldsymbol", "cancel", "centernot", "color", "configmacros", "extpfeil"],
  ...["gensymb", "mathtools", "newcommand", "textcomp", "textmacros", "upgreek", "reportgen"],
];

// These need MathJax's own numbering of equations.
for (const map of ["macros", "AMSmath-macros", "mathtools-macros", "text-macros"]) {
  for (const name of ["label", "ref", "eqref", "refeq"]) {
    MapHandler.getMap(map).map.delete(name);
  }
}

// Unlike ours below, this one would take links and styles.
MapHandler.getMap("text-macros").map.delete("mmlToken");

// These space their columns by the page's width, which a drawing cannot know.
for (const name of ["xalignat", "xalignat*", "xxalignat"]) {
  MapHandler.getMap("AMSmath-environment").map.delete(name);
}

// The font has the two signs for the empty set the other way round from TeX.
const signs = MapHandler.getMap("mathchar0mi").map;
const amsSigns = MapHandler.getMap("AMSsymbols-mathchar0mi").map;
const round = signs.get("emptyset");
signs.set("emptyset", amsSigns.get("varnothing"));
amsSigns.set("varnothing", round);

// TeX would refuse an `align` inside an `equation` or beside a brace, but its meaning is plain.
ParseUtil.checkEqnEnv = () => {};

function insert(parser, tex) {
  parser.string = tex + " " + parser.string.slice(parser.i);
  parser.i = 0;
}

// The argument of \reportgenLiteral is a list of code points, so none can be read as TeX.
function literal(parser, name) {
  const codes = parser.GetArgument(name).match(/\d+/g) ?? [];
  return String.fromCodePoint(...codes).replace(/\s/g, "\u00a0");
}

// In TeX these take text, so their formula stands between $ signs. In MathJax they take a formula.
function overlap(parser, name) {
  const content = parser.GetArgument(name).replace(/^\s*\$(.*)\$\s*$/s, "$1");
  insert(parser, `\\math${name.slice(1)}{${content}}`);
}

new CommandMap("reportgen-commands", {
  llap: overlap,
  rlap: overlap,
  reportgenLiteral(parser, name) {
    parser.Push(parser.create("token", "mtext", {}, literal(parser, name)));
  },
  // MathJax's own macros need it, but it also takes links and styles.
  mmlToken(parser, name) {
    const start = parser.i;
    parser.GetArgument(name);
    if (/\b(?![lr]space)\w+\s*=/.test(parser.GetBrackets(name, ""))) {
      throw { id: "Attribute", message: `${name} may set only lspace and rspace` };
    }
    parser.i = start;
    MapHandler.getMap("macros").parse([parser, "mmlToken"]);
  },
  providecommand(parser, name) {
    const start = parser.i;
    const command = parser.GetArgument(name).trim().slice(1);
    const holder = parser.configuration.handlers.get("macro").applicable(command);
    // What exists already stays, unless it is only one of MACROS.
    if (holder && holder.name !== "configmacros-map") {
      return insert(parser, "\\newcommand\\reportgenUnused");
    }
    parser.i = start;
    insert(parser, "\\newcommand");
  },
});
function refuse(_, sign) {
  throw { id: "Unescaped", message: sign };
}
new MacroMap("reportgen-signs", { "%": refuse, $: refuse });
Configuration.create("reportgen", {
  priority: 4,
  handler: { macro: ["reportgen-commands"], character: ["reportgen-signs"] },
});

// A macro such as \newcommand{\sd}{\text{sd}} may be used inside text.
function innerText(parser, name) {
  parser.Push(parser.ParseTextArg(name, {}));
}

new CommandMap("reportgen-text-commands", {
  text: innerText,
  mbox: innerText,
  reportgenLiteral(parser, name) {
    const text = literal(parser, name);
    parser.text += text;
  },
  TextOrMath(parser, name) {
    const [text] = [parser.GetArgument(name), parser.GetArgument(name)];
    parser.string = text + parser.string.slice(parser.i);
    parser.i = 0;
  },
});
// TeX would refuse \text{bill_length} and \text{95% CI}, but their meaning is plain.
const asTyped = (parser, sign) => void (parser.text += sign);
function dash(parser) {
  const isCode = parser.stack.env.mathvariant === "monospace";
  const more = isCode ? 0 : parser.string.slice(parser.i).match(/^-{0,2}/)[0].length;
  parser.text += "-–—"[more];
  parser.i += more;
}
// With no second $ to end a formula, it is the currency.
function dollar(parser, sign) {
  if (!/(?<!\\)\$/.test(parser.string.slice(parser.i))) return asTyped(parser, sign);
  MapHandler.getMap("text-special").parse([parser, sign]);
}
new MacroMap("reportgen-text-signs", {
  ...Object.fromEntries([..."_^&#%"].map((sign) => [sign, asTyped])),
  "-": dash,
  $: dollar,
});
Configuration.create("reportgen-text", {
  parser: "text",
  priority: 0,
  handler: { macro: ["reportgen-text-commands"], character: ["reportgen-text-signs"] },
});

// MathJax would spread these tables over the page, whose width a drawing cannot know.
// Here each keeps its natural width, and the tags of its rows become a last column.
function narrowTables({ data }) {
  const create = (...parts) => data.nodeFactory.create("node", ...parts);
  for (const table of data.getList("mtable")) {
    if (String(table.attributes.get("width")).endsWith("%")) table.attributes.set("width", "auto");
    const cells = (row) => row.childNodes.slice(row.isKind("mlabeledtr") ? 1 : 0);
    const columns = Math.max(...table.childNodes.map((row) => cells(row).length));
    for (const row of table.childNodes.filter((row) => row.isKind("mlabeledtr"))) {
      const blanks = Array.from({ length: columns - cells(row).length }, () => create("mtd"));
      const parts = [create("mspace", [], { width: "2em" }), ...row.childNodes[0].childNodes];
      const tag = create("mtd", parts, { columnalign: "right" });
      table.replaceChild(create("mtr", [...cells(row), ...blanks, tag]), row);
    }
  }
}

// The whole font is in the bundle, so a letter that is not there cannot be fetched either.
mathjax.asyncLoad = () => {};
mathjax.asyncIsSynchronous = true;
const adaptor = MathJax.liteAdaptor();
MathJax.RegisterHTMLHandler(adaptor);
const { font } = new SVG();

// Each formula gets a new parser, so that nothing defined in one can reach another.
function newParser() {
  const parser = new TeX({
    packages: PACKAGES,
    textmacros: { packages: ["text-base", "textcomp", "reportgen-text"] },
    macros: MACROS,
    maxBuffer: 50_000,
    maxMacros: 2000,
    formatError(_, error) {
      throw error;
    },
  });
  parser.postFilters.add(narrowTables, -8);
  return parser;
}

function namesKnown(parser, kind) {
  const maps = [...parser.parseOptions.handlers.get(kind)._configuration];
  return maps.flatMap(({ item }) => [...(item.map?.keys() ?? [])]);
}

// Gives JSON: the SVG or, if the TeX has a fault, MathJax's id and message for it.
// With `lineWidth`, in ems, a longer formula is broken into lines.
function typeset(tex, display, lineWidth) {
  const parser = newParser();
  // An output remembers the last width of a line, so it too is used once.
  const output = new SVG({ fontData: font, fontCache: "none", linebreaks: { inline: false } });
  const page = mathjax.document("", { InputJax: parser, OutputJax: output });
  // To fit a wide matrix into a line, MathJax would print its columns over each other.
  parser.postFilters.add(({ data }) => {
    const breaks = lineWidth && !data.getList("mtable").length;
    output.options.displayOverflow = breaks ? "linebreak" : "overflow";
  });
  try {
    const drawn = page.convert(tex, { display, em: 16, ex: 8, containerWidth: 16 * lineWidth });
    return JSON.stringify({ svg: adaptor.serializeXML(adaptor.firstChild(drawn)) });
  } catch (error) {
    if (!error.id) throw error;
    const known = namesKnown(parser, error.id === "UnknownEnv" ? "environment" : "macro");
    return JSON.stringify({ fault: error.id, message: error.message, known });
  }
}
