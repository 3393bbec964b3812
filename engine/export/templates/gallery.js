const searchInput = document.querySelector("input");

// Ignores case, accents and quote style: "cafe" matches "Café", and "don't" matches "don’t".
function normalizeText(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”„«»]/g, '"');
}

const batches = Array.from(document.querySelectorAll(".batch"), (element) => ({
  element,
  quotes: Array.from(element.children, (figure) => ({
    figure,
    text: normalizeText(figure.querySelector("blockquote").textContent),
  })),
}));

function filterQuotes() {
  const words = normalizeText(searchInput.value).match(/\S+/g) ?? [];
  let matchCount = 0;
  for (const { element, quotes } of batches) {
    let visibleCount = 0;
    for (const { figure, text } of quotes) {
      const matches = words.every((word) => text.includes(word));
      figure.toggleAttribute("hidden", !matches);
      if (matches) visibleCount += 1;
    }
    element.hidden = visibleCount === 0;
    element.style.setProperty("--visible-count", visibleCount);
    matchCount += visibleCount;
  }
  const count = words.length ? `${matchCount.toLocaleString("en")} of ` : "";
  document.getElementById("match-count").textContent = count;
  document.getElementById("no-matches").hidden = matchCount > 0;
}

searchInput.addEventListener("input", () => {
  filterQuotes();
  // Scroll back to the first result if it is above the viewport.
  const header = document.querySelector("header").getBoundingClientRect();
  if (header.bottom < 0) scrollBy(0, header.bottom);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === searchInput) return;
  event.preventDefault();
  searchInput.focus();
});

filterQuotes();
