const quotes = JSON.parse(document.getElementById("quotes").textContent);
const container = document.querySelector(".quote-container");
const figure = container.querySelector("figure");

// history.state persists across a refresh, so no quote repeats until all have been shown.
let quoteIndex = history.state?.quoteIndex ?? Math.floor(Math.random() * quotes.length);

function advanceQuote(step) {
  quoteIndex = (quoteIndex + step + quotes.length) % quotes.length;
  figure.dataset.size = quotes[quoteIndex].size;
  figure.querySelector("blockquote").textContent = quotes[quoteIndex].text;
  scrollTo(0, 0);
  history.replaceState({ quoteIndex }, "");
}

document.addEventListener("keydown", (event) => {
  const { key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("button") && [" ", "Enter"].includes(key)) return;
  // Tab, function keys and the keys that scroll a long quote are left to the browser.
  if (key.length > 1 && !["Enter", "ArrowRight", "ArrowLeft"].includes(key)) return;
  event.preventDefault();
  advanceQuote(key === "ArrowLeft" ? -1 : 1);
});

container.addEventListener("click", () => {
  // A text selection also fires a click event.
  if (getSelection().isCollapsed) advanceQuote(1);
});

document.getElementById("next-quote").addEventListener("click", () => advanceQuote(1));

advanceQuote(1);
