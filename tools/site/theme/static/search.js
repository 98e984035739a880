// The search page and the glossary's filter. A query finds the texts that hold every one of its words.
const SAME_LETTER = { ی: "ي", ى: "ي", ک: "ك", ة: "ه", ٱ: "ا", ـ: "" };
const ARTICLE = /^(ال(?=..)|([وفبك]ال|[وف]?لل)(?=...))/; // Alone, or behind a particle: التدرج، بالتدرج، للتدرج.
const WORD = /([\p{L}\p{M}\p{N}_]+)/u;

// The browser's side of `without_marks` in course_lib/glossary.py. A test holds the two together.
function plain(text) {
  const letters = text.normalize("NFKD").replace(/[\p{Mn}\p{Cf}]/gu, "");
  return letters.replace(/./g, (letter) => SAME_LETTER[letter] ?? letter).toLowerCase();
}

const folded = (text) => plain(text).replaceAll("iz", "is").replaceAll("neighbor", "neighbour");
const stems = (text) => folded(text).split(WORD).flatMap((word, i) => (i % 2 ? word.replace(ARTICLE, "") : []));
const holdsAll = (text, words) => words.every((word) => text.includes(word));

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// A stretch of the text around its first match, with the matching words marked.
function excerpt(text, words) {
  const pieces = text.split(WORD);
  const matches = (piece) => words.some((word) => folded(piece).includes(word));
  const start = Math.max(0, pieces.findIndex(matches) - 16);
  const shown = pieces.slice(start, start + 60).map((piece) => (matches(piece) ? element("mark", piece) : piece));
  return [start ? "… " : "", ...shown, start + 60 < pieces.length ? " …" : ""];
}

// A word counts for more in a title, and for more when it is whole rather than part of a longer word.
function score(entry, words) {
  const count = (text) => {
    const found = stems(text).filter((stem) => words.some((word) => stem.includes(word)));
    return found.reduce((sum, stem) => sum + (words.includes(stem) ? 1 : 0.3), 0);
  };
  return 5 * count(entry.title) + Math.sqrt(count(entry.text));
}

function courseSearch(list) {
  const entries = ENTRIES.map((entry) => ({ ...entry, all: folded(`${entry.title} ${entry.text}`) }));
  return (words) => {
    const found = words.length ? entries.filter((entry) => holdsAll(entry.all, words)) : [];
    const ranked = found.map((entry) => ({ ...entry, score: score(entry, words) })).sort((a, b) => b.score - a.score);
    const items = ranked.map(({ link, lesson, title, text }) => {
      const heading = Object.assign(element("a", title), { href: link });
      return element("li", heading, element("small", lesson), element("p", ...excerpt(text, words)));
    });
    list.replaceChildren(...items);
    return items.length;
  };
}

function glossaryFilter(rows) {
  const names = rows.map((row) => folded([...row.querySelectorAll("[lang]")].map((name) => name.textContent).join(" ")));
  return (words) => {
    rows.forEach((row, i) => (row.hidden = !holdsAll(names[i], words)));
    return rows.filter((row) => !row.hidden).length;
  };
}

const query = document.querySelector("#query");
if (query) {
  const [list, status] = [document.querySelector("#results"), document.querySelector("#count")];
  const find = list ? courseSearch(list) : glossaryFilter([...document.querySelectorAll(".glossary tbody tr")]);
  const search = () => {
    const count = find(stems(query.value));
    const { found, nothing } = status.dataset;
    status.textContent = !query.value.trim() ? "" : count ? found.replace("{count}", count) : nothing;
  };
  query.value = new URLSearchParams(location.search).get("q") ?? "";
  query.oninput = () => {
    search();
    history.replaceState(null, "", `?${new URLSearchParams({ q: query.value })}`);
  };
  search();
}
