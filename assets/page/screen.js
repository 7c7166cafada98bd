// Draws frames on the canvas, and knows its size.
/* global element */
/* exported isEmbedded, canvas, decodeFrame, drawFrame, pictureCoordinates, displayMessage, watchDisplay */

/** @typedef {[number, number, number, number]} Area left, top, width and height */
/** @typedef {{area: Area, bytes: number, reduction: number, spares_cards: boolean}} Patch */
/** @typedef {{id: number, width: number, height: number, cards: Area[], patches: Patch[]}} Frame */

const isEmbedded = new URLSearchParams(location.search).has("embedded");
document.body.classList.toggle("embedded", isEmbedded);
let isInView = true; // A notebook may be scrolled past it.

const canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
const painter = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/**
 * @param {Frame} frame
 * @param {ArrayBuffer} images its patches, one after another
 */
function decodeFrame(frame, images) {
  let end = 0;
  return Promise.all(frame.patches.map(({ bytes }) => {
    const image = new Blob([new Uint8Array(images, end, bytes)]);
    end += bytes;
    return createImageBitmap(image, { colorSpaceConversion: "none" });
  }));
}

/**
 * @param {Frame} frame
 * @param {ImageBitmap[]} bitmaps
 */
function drawFrame(frame, bitmaps) {
  if (canvas.width !== frame.width) canvas.width = frame.width;
  if (canvas.height !== frame.height) canvas.height = frame.height;
  frame.patches.forEach(({ area, reduction, spares_cards: sparesCards }, index) => {
    const bitmap = bitmaps[index];
    painter.save();
    for (const card of sparesCards ? frame.cards : []) {
      painter.beginPath();
      painter.rect(0, 0, frame.width, frame.height);
      painter.rect(...card);
      painter.clip("evenodd");
    }
    painter.drawImage(bitmap, 0, 0, area[2] / reduction, area[3] / reduction, ...area);
    painter.restore();
    bitmap.close();
  });
}

/**
 * Where a point of the page lies in the picture, which is fitted into the page if another tab has set its size.
 * @param {{clientX: number, clientY: number}} point
 */
function pictureCoordinates({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  const density = Math.max(canvas.width / box.width, canvas.height / box.height);
  return {
    x: (clientX - box.left - box.width / 2) * density + canvas.width / 2,
    y: (clientY - box.top - box.height / 2) * density + canvas.height / 2,
  };
}

// One pixel of the picture for each of the screen keeps it sharp.
function displayMessage() {
  const box = canvas.getBoundingClientRect();
  const density = document.hidden || !isInView ? 0 : devicePixelRatio;
  return {
    type: "size",
    width: Math.round(box.width * density),
    height: Math.round(box.height * density),
    scale: devicePixelRatio,
    embedded: isEmbedded,
  };
}

/** @param {() => void} onChange */
function watchDisplay(onChange) {
  const watchDensity = () => matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
    onChange();
    watchDensity();
  }, { once: true });
  watchDensity();
  window.addEventListener("resize", onChange);
  window.addEventListener("focus", onChange);
  document.addEventListener("visibilitychange", onChange);
  if (!isEmbedded) return;
  new IntersectionObserver((changes) => {
    isInView = changes[changes.length - 1].isIntersecting;
    onChange();
  }).observe(canvas);
}
