"use strict";

const CONFIRMATION_MS = 1600;

async function copyToClipboard(blockquote) {
  const { byline } = document.body.dataset;
  const text = blockquote.textContent + (byline && `\n— ${byline}`);
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // navigator.clipboard is undefined over plain HTTP, where execCommand still works.
    const setClipboardData = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    getSelection().selectAllChildren(blockquote);
    document.addEventListener("copy", setClipboardData);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", setClipboardData);
    if (copied) getSelection().removeAllRanges();
    return copied;
  }
}

document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches(".copy")) return;
  const blockquote = (button.closest("figure") ?? document).querySelector("blockquote");
  const announcement = document.getElementById("announcement");
  const outcome = (await copyToClipboard(blockquote)) ? "Copied" : "Not copied";
  button.textContent = announcement.textContent = outcome;
  setTimeout(() => {
    button.textContent = "Copy";
    announcement.textContent = "";
  }, CONFIRMATION_MS);
});

document.body.classList.add("js-enabled");
