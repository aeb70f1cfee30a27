// Sorts and filters the table of students in class.html.
"use strict";

{
  const table = /** @type {HTMLTableElement} */ (document.getElementById("students"));
  const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const flagged = /** @type {HTMLInputElement} */ (document.getElementById("flagged"));
  const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
  const filters = /** @type {HTMLElement} */ (document.getElementById("filters"));
  const body = /** @type {HTMLElement} */ (table.querySelector("tbody"));
  const headings = [...table.querySelectorAll("th")];
  const collator = new Intl.Collator(undefined, { numeric: true });

  /**
   * The same for any letter case and accents.
   * @param {string} text
   * @returns {string}
   */
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  const students = [...body.querySelectorAll("tr")].map((row) => {
    const cells = [...row.cells].map((cell) => cell.textContent ?? "");
    return { row, cells, words: folded(`${cells[0]} ${cells.at(-1)} ${row.dataset["groups"]}`) };
  });

  /** @returns {void} */
  const show = () => {
    const wanted = folded(search.value).split(/\s+/);
    const rows = document.createDocumentFragment();
    body.replaceChildren();
    for (const { row, words } of students) {
      const fits = wanted.every((word) => words.includes(word));
      if (fits && (!flagged.checked || row.hasAttribute("data-flagged"))) rows.append(row);
    }
    shown.value = `${rows.childElementCount} of ${students.length}`;
    body.append(rows);
  };

  /**
   * A cell with no number sorts below every mark.
   * @param {string} text
   * @returns {number}
   */
  const numberIn = (text) => (Number.isNaN(parseFloat(text)) ? -1 : parseFloat(text));

  for (const [column, heading] of headings.entries()) {
    heading.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      const numeric = heading.classList.contains("number");
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      students.sort((one, other) => {
        const [a, b] = [one.cells[column] ?? "", other.cells[column] ?? ""];
        return sign * (numeric ? numberIn(a) - numberIn(b) : collator.compare(a, b));
      });
      show();
    });
  }
  filters.addEventListener("input", show);
  filters.hidden = false;
  show();
}
