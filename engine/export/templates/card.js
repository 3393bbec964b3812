const cardSettings = JSON.parse(document.getElementById("card-settings").textContent);
const { metrics } = cardSettings;
const themeSelect = document.getElementById("card-theme");
const fontFamily = getComputedStyle(document.querySelector("h1")).fontFamily;
const MARK_SCALE = 0.8; // System fonts have larger quotation marks than the packaged font.
const DOWNLOAD_URL_LIFETIME_MS = 60_000;

function splitClusters(text) {
  return [...new Intl.Segmenter().segment(text)];
}

// A character that no font has is drawn exactly like the noncharacter U+10FFFF.
function requireGlyphs(text) {
  const context = new OffscreenCanvas(48, 48).getContext("2d", { willReadFrequently: true });
  context.font = `32px ${fontFamily}`;
  const renderPixels = (character) => {
    context.clearRect(0, 0, 48, 48);
    context.fillText(character, 4, 36);
    return context.getImageData(0, 0, 48, 48).data.join();
  };
  const placeholder = renderPixels("\u{10ffff}");
  for (const character of new Set(text.match(/[^\0-\x7f\s\p{M}\p{Cf}]/gu))) {
    if (renderPixels(character) !== placeholder) continue;
    const codePoint = character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
    throw new Error(`no font on this device has U+${codePoint}.`);
  }
}

// The browser breaks the lines in a hidden element, so its rules for each script apply.
function fitText(text, maxWidth, maxHeight, maxSize) {
  const element = document.getElementById("card-layout");
  const { style } = element;
  const hasTallGlyphs = /[\u0590-\u1cff\u3040-\ud7ff]/.test(text);
  const getLineHeight = (size) =>
    size * (hasTallGlyphs ? metrics.tall_line_height : metrics.line_height) + metrics.leading;
  const hasOverflow = () => element.scrollWidth > element.clientWidth;
  element.textContent = text;
  style.width = `${maxWidth}px`;
  let size = maxSize;
  for (; ; size -= 2) {
    if (size < metrics.min_font_size) throw new Error("the text is too long.");
    style.font = `${size}px/${getLineHeight(size)}px ${fontFamily}`;
    style.overflowWrap = "normal";
    const maxWordWidth = Math.max(maxWidth, size * metrics.max_word_em);
    if (element.scrollWidth > maxWordWidth) style.overflowWrap = "anywhere";
    if (!hasOverflow() && element.offsetHeight <= maxHeight) break;
  }
  // The narrowest box with the same line count balances the lines.
  const height = element.offsetHeight;
  let width = maxWidth;
  for (let step = 1024; step >= 1; step /= 2) {
    if (step >= width) continue;
    style.width = `${width - step}px`;
    if (!hasOverflow() && element.offsetHeight === height) width -= step;
  }
  style.width = `${width}px`;
  const lineHeight = getLineHeight(size);
  const { direction } = getComputedStyle(element);
  const lines = readLines(element, lineHeight);
  element.textContent = "";
  return { lines, size, lineHeight, width, height, direction };
}

function readLines(element, lineHeight) {
  const origin = element.getBoundingClientRect().top;
  const range = new Range();
  const lines = [];
  for (const { segment, index } of splitClusters(element.textContent)) {
    range.setStart(element.firstChild, index);
    range.setEnd(element.firstChild, index + segment.length);
    const { top, height } = [...range.getClientRects()].at(-1) ?? {};
    if (segment !== " " && (top + height / 2 - origin) / lineHeight >= lines.length) lines.push("");
    lines[lines.length - 1] += segment;
  }
  return lines.map((line) => line.trim());
}

function drawCard(text, theme, shape) {
  requireGlyphs(text + cardSettings.byline + cardSettings.handle);
  const indent = metrics.byline_indent;
  const byline = fitText(
    cardSettings.byline, shape.text_width - indent, metrics.max_byline_height, metrics.byline_size,
  );
  const maxHeight = shape.text_height - Math.max(0, byline.height - byline.lineHeight);
  const quote = fitText(text, shape.text_width, maxHeight, shape.max_font_size);
  const bylineHeight = byline.height && byline.height + metrics.byline_gap;
  const height = metrics.mark_height + quote.height + bylineHeight;
  const top = (shape.height - metrics.footer_height - height) / 2;
  const sign = quote.direction === "rtl" ? -1 : 1;
  const start = (shape.width - sign * Math.max(quote.width, byline.width + indent)) / 2;

  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [shape.width, shape.height];
  const context = canvas.getContext("2d");
  const setStyle = (size, color) => {
    context.font = `${size}px ${fontFamily}`;
    context.fillStyle = color;
  };
  const drawBlock = ({ lines, size, lineHeight, direction }, x, y, color) => {
    setStyle(size, color);
    context.direction = direction;
    for (const [index, line] of lines.entries()) {
      context.fillText(line, x, y + (index + 0.5) * lineHeight + metrics.baseline_offset * size);
    }
  };
  context.fillStyle = theme.background;
  context.fillRect(0, 0, shape.width, shape.height);
  context.textAlign = "center";
  setStyle(metrics.disclaimer_size, theme.muted);
  const disclaimerBaseline = shape.height - metrics.disclaimer_margin;
  context.fillText(cardSettings.disclaimer, shape.width / 2, disclaimerBaseline);
  setStyle(metrics.handle_size, theme.foreground);
  const handleBaseline = shape.height - metrics.handle_margin;
  context.fillText(cardSettings.handle, shape.width / 2, handleBaseline, shape.text_width);
  context.textAlign = sign > 0 ? "left" : "right";
  const mark = sign > 0 ? "“" : "”";
  context.font = `${metrics.mark_size * MARK_SCALE}px Georgia, C059, serif`;
  context.fillStyle = theme.accent;
  context.fillText(mark, start, top + context.measureText(mark).actualBoundingBoxAscent);
  const bylineTop = top + height - byline.height;
  if (byline.height) {
    context.fillRect(start, bylineTop + byline.lineHeight / 2, sign * metrics.rule_width, 2);
  }
  drawBlock(quote, start, top + metrics.mark_height, theme.foreground);
  drawBlock(byline, start + sign * indent, bylineTop, theme.muted);
  return canvas;
}

async function saveCard(blockquote) {
  const text = blockquote.textContent;
  const theme = cardSettings.themes[themeSelect.value];
  const shape = cardSettings.shapes[document.getElementById("card-shape").value];
  const canvas = drawCard(blockquote.dataset.cardText ?? text, theme, shape);
  const words = text.toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["quote"];
  const link = document.createElement("a");
  link.download = `${[...words.slice(0, 5).join("-")].slice(0, 40).join("")}.png`;
  link.href = URL.createObjectURL(await new Promise((resolve) => canvas.toBlob(resolve)));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_URL_LIFETIME_MS);
}

document.addEventListener("click", ({ target: button }) => {
  if (!button.matches(".save-card")) return;
  saveCard(button.closest("figure").querySelector("blockquote")).catch((error) =>
    alert(`Cannot save this card: ${error.message}`),
  );
});

if (matchMedia("(prefers-color-scheme: dark)").matches) themeSelect.value = "dark";
