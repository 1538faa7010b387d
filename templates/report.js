// Adds to a page that is complete without it. Text from the data only ever goes in as text.
"use strict";
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
  const button = (textContent, onclick) => make("button", { type: "button", textContent, onclick });
  const toolsOf = (element) =>
    element.querySelector(":scope > .tools") ?? element.appendChild(make("div", { className: "tools" }));
  const words = JSON.parse(document.getElementById("page:words").textContent);
  const say = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

  let packed;
  function attachment(position) {
    packed ??= JSON.parse(document.getElementById("page:data").textContent);
    const bytes = Uint8Array.from(atob(packed[position]), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  }

  function save(text, download, type) {
    const href = URL.createObjectURL(new Blob([text], { type }));
    make("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  function standalone(svg) {
    const copy = svg.cloneNode(true);
    const faces = [...document.styleSheets[0].cssRules].filter(
      (rule) => rule instanceof CSSFontFaceRule && /Sans/.test(rule.style.fontFamily) && rule.style.fontStyle !== "italic",
    );
    copy.appendChild(document.createElementNS(svg.namespaceURI, "style")).textContent =
      faces.map((rule) => rule.cssText).join("\n");
    for (const side of ["width", "height"]) copy.setAttribute(side, `${svg.viewBox.baseVal[side]}pt`);
    return new XMLSerializer().serializeToString(copy);
  }

  function addDownloads(figure) {
    const name = figure.id || "table";
    const svg = figure.querySelector(".picture > svg");
    const offer = (format, onclick) => {
      const label = figure.querySelector(".label")?.textContent.slice(0, -1);
      const title = say(label ? "download" : "download-unlabelled", { label, format });
      toolsOf(figure).append(Object.assign(button(format, onclick), { title, ariaLabel: title }));
    };
    if (svg) offer("SVG", () => save(standalone(svg), `${name}.svg`, "image/svg+xml"));
    // Without the byte order mark, Excel garbles accents.
    if (figure.dataset.csv)
      offer("CSV", async () => save("\ufeff" + (await attachment(figure.dataset.csv)), `${name}.csv`, "text/csv"));
  }

  function addIdentification(svg) {
    const picture = svg.parentElement;
    const { width, height } = svg.viewBox.baseVal;
    let loading;
    const load = () =>
      (loading ??= Promise.all([svg.dataset.names, svg.dataset.places].map(attachment)).then((texts) => ({
        names: JSON.parse(texts[0]),
        ...JSON.parse(texts[1]),
      })));

    function show(points, rows) {
      for (const old of all(".ring, .tip", picture)) old.remove();
      rows.slice(0, 200).forEach((row, order) => {
        const [x, y] = [(10 * points.x[row]) / width, (10 * points.y[row]) / height];
        const place = (element) => Object.assign(picture.appendChild(element).style, { left: `${x}%`, top: `${y}%` });
        place(make("div", { className: "ring" }));
        if (order) return;
        const tip = make("div", { className: "tip", textContent: `${points.names[row]}\n${points.notes[row]}`.trim() });
        place(tip).transform = `translate(${x > 50 ? "calc(-100% - 12px)" : "12px"}, -50%)`;
      });
    }

    function matches(points) {
      const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
      const wanted = fold(search.value.trim());
      if (!wanted) return [];
      const names = (points.folded ??= points.names.map(fold));
      const rows = (test) => [...names.keys()].filter((row) => test(names[row]));
      const exact = rows((name) => name === wanted);
      return exact.length ? exact : rows((name) => name.includes(wanted));
    }

    async function find() {
      const points = await load();
      const rows = matches(points);
      show(points, rows);
      const count = new Set(rows.map((row) => points.names[row])).size;
      const key = `found${count ? "" : "-none"}${points.partial ? "-among" : ""}`;
      const total = points.names.length.toLocaleString("en");
      status.textContent = search.value.trim() && say(key, { count, total });
    }

    async function hover(event) {
      const points = await load();
      const box = svg.getBoundingClientRect();
      const scale = (10 * width) / box.width;
      const [x, y] = [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
      let [nearest, least] = [-1, (14 * scale) ** 2];
      points.x.forEach((across, row) => {
        const distance = (across - x) ** 2 + (points.y[row] - y) ** 2;
        if (distance <= least) [nearest, least] = [row, distance];
      });
      show(points, nearest < 0 ? matches(points) : [nearest]);
    }

    const status = make("span", { role: "status" });
    const search = make("input", { type: "search", placeholder: say("find"), ariaLabel: say("find-label"), oninput: find });
    toolsOf(svg.closest("figure")).append(status, search);
    svg.onpointermove = svg.onpointerdown = hover;
    svg.onmouseleave = find;
  }

  function addSorting(table) {
    const body = table.tBodies[0];
    const rows = [...body.rows];
    if (rows.length < 3) return;
    const collator = new Intl.Collator(undefined, { numeric: true });
    const number = (text) => parseFloat(text.replace("inf", "Infinity").replace(/^[<>] ?|,/g, ""));
    for (const header of all("thead th", table)) {
      const text = (row) => row.cells[header.cellIndex].textContent;
      const numeric = header.classList.contains("n") || rows.every((row) => !isNaN(text(row)));
      const gap = (row) => (numeric ? isNaN(number(text(row))) : text(row) === "–");
      const compare = (a, b) => (numeric ? number(text(a)) - number(text(b)) : collator.compare(text(a), text(b))) || 0;
      const sort = () => {
        const order = { null: "ascending", ascending: "descending" }[header.getAttribute("aria-sort")];
        for (const other of all("[aria-sort]", table)) other.removeAttribute("aria-sort");
        if (order) header.setAttribute("aria-sort", order);
        const sign = order === "ascending" ? 1 : -1;
        for (const row of order ? [...rows].sort((a, b) => gap(a) - gap(b) || sign * compare(a, b)) : rows) body.append(row);
      };
      header.replaceChildren(button(header.textContent, sort));
    }
  }

  const selectors = new Map();
  function addTabs(group, number) {
    const panels = [...group.children];
    const select = (chosen) =>
      panels.forEach((panel, at) => {
        panel.hidden = at !== chosen;
        Object.assign(tabs[at], { ariaSelected: String(at === chosen), tabIndex: at === chosen ? 0 : -1 });
      });
    const tabs = panels.map((panel, at) => {
      const tab = Object.assign(button("", () => select(at)), { role: "tab", id: `tab:${number}.${at}` });
      const heading = panel.firstElementChild;
      tab.append(...heading.cloneNode(true).childNodes);
      heading.hidden = true;
      panel.role = "tabpanel";
      panel.setAttribute("aria-labelledby", tab.id);
      selectors.set(panel, () => select(at));
      tab.onkeydown = (event) => {
        const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
        if (!step) return;
        select((at + step) % tabs.length);
        tabs[(at + step) % tabs.length].focus();
      };
      return tab;
    });
    group.prepend(make("div", { role: "tablist" }));
    group.firstChild.append(...tabs);
    select(0);
  }

  function reveal(hash) {
    const target = all("[id]").find((element) => [element.id, encodeURI(element.id)].includes(hash.slice(1)));
    if (!target?.closest("[hidden], details:not([open])")) return;
    for (let outer = target; outer; outer = outer.parentElement) {
      selectors.get(outer)?.();
      if (outer.tagName === "DETAILS") outer.open = true;
    }
    target.scrollIntoView();
  }

  function addFolding(solutions) {
    const anyOpen = () => solutions.some((solution) => solution.open);
    const toggle = button(say("hide-solutions"), () => {
      const open = !anyOpen();
      for (const solution of solutions) solution.open = open;
    });
    for (const solution of solutions)
      solution.ontoggle = () => (toggle.textContent = say(anyOpen() ? "hide-solutions" : "show-solutions"));
    toolsOf(document.querySelector("header")).append(toggle);
  }

  function followScrolling(links) {
    const targets = links.map((link) => document.getElementById(link.getAttribute("href").slice(1)));
    addEventListener("scroll", () => {
      const current = targets.findLastIndex((target) => target?.getBoundingClientRect().top < innerHeight / 3);
      links.forEach((link, at) => (link.ariaCurrent = at === current ? "location" : null));
    }, { passive: true });
  }

  all("svg[data-names][data-places]").forEach(addIdentification);
  all("figure").forEach(addDownloads);
  all(".table table").forEach(addSorting);
  all(".tabs").forEach(addTabs);
  for (const mark of all(".mark a"))
    mark.title = document.getElementById(mark.getAttribute("href").slice(1)).textContent.slice(0, -2);
  if (all("details.solution").length) addFolding(all("details.solution"));
  followScrolling(all("nav a"));
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link) reveal(link.hash);
  });
  if (location.hash) reveal(location.hash);
})();
