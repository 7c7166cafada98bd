// Turns the pointer, touch, keys and the clipboard into messages.
/* global element, isEmbedded, canvas, pictureCoordinates, addNotice, send, limits */
/* exported followTextField, copyToClipboard, releaseAll */

const keyboard = /** @type {HTMLTextAreaElement} */ (element("keyboard"));
const [left, right] = [0, 1];
/** @type {Map<number, {x: number, y: number}>} */
const fingers = new Map();
let heldButtons = 0; // as in PointerEvent.buttons: left, right and middle from the lowest bit
let heldModifiers = "";
let usesTouch = false;

/** @param {{ctrlKey: boolean, metaKey: boolean, shiftKey: boolean}} event */
function sendModifiers(event) {
  const message = { type: "modifiers", control: event.ctrlKey || event.metaKey, shift: event.shiftKey };
  if (JSON.stringify(message) !== heldModifiers) send(message);
  heldModifiers = JSON.stringify(message);
}

/** @param {number} buttons */
function sendButtons(buttons) {
  for (const button of [0, 1, 2]) {
    if ((buttons ^ heldButtons) >> button & 1) send({ type: "button", button, down: Boolean(buttons >> button & 1) });
  }
  heldButtons = buttons;
}

function releaseAll() {
  send({ type: "blur" });
  heldButtons = 0;
  heldModifiers = "";
  fingers.clear();
}

function fingerSpan() {
  const [a, b = a] = fingers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, length: Math.hypot(a.x - b.x, a.y - b.y) };
}

/**
 * One finger drags with the left button. Two pan with the right one, and pinch to zoom.
 * @param {PointerEvent} event
 */
function takeTouch(event) {
  const notchesPerDoubling = 5;
  if (event.type === "pointerup" || event.type === "pointercancel") {
    fingers.clear();
    return sendButtons(0);
  }
  if (event.type === "pointermove" && !fingers.has(event.pointerId)) return;
  const before = event.type === "pointermove" ? fingerSpan().length : 0;
  if (event.type === "pointerdown") sendButtons(0);
  fingers.set(event.pointerId, pictureCoordinates(event));
  const { x, y, length } = fingerSpan();
  send({ type: "pointer", x, y });
  sendButtons(1 << (fingers.size === 1 ? left : right));
  if (before > 0 && length > 0) send({ type: "wheel", notches: notchesPerDoubling * Math.log2(length / before) });
}

/** @param {PointerEvent} event */
function takePointer(event) {
  usesTouch = event.pointerType === "touch";
  sendModifiers(event);
  if (usesTouch) return takeTouch(event);
  if (event.type === "pointerdown") {
    canvas.setPointerCapture(event.pointerId);
    keyboard.focus({ preventScroll: true });
  }
  if (event.type !== "pointercancel") send({ type: "pointer", ...pictureCoordinates(event) });
  sendButtons(event.buttons);
}

/** @param {WheelEvent} event */
function takeWheel(event) {
  // Until a click, the wheel scrolls the notebook.
  if (isEmbedded && !document.hasFocus()) return;
  event.preventDefault();
  // A pinch on a touchpad comes as a fine wheel with Ctrl.
  const isPinch = event.ctrlKey && Math.abs(event.deltaY) < 50;
  const unitsPerNotch = [isPinch ? 15 : 100, 3, 1][event.deltaMode];
  send({ type: "wheel", notches: Math.max(-10, Math.min(10, -event.deltaY / unitsPerNotch)) });
}

/** @param {string} text */
function sendText(text) {
  const codes = Array.from(text, (character) => character.codePointAt(0)).filter(Boolean);
  if (codes.length > 0) send({ type: "text", codes: codes.slice(0, 256) });
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  if (event.isComposing || event.key === "Unidentified") return;
  const isAltGraph = event.getModifierState("AltGraph");
  const hasControl = (event.ctrlKey || event.metaKey) && !isAltGraph;
  sendModifiers({ ctrlKey: hasControl, metaKey: false, shiftKey: event.shiftKey });
  // Other shortcuts are the browser's own, and Ctrl+V comes back as a paste.
  if (hasControl ? !/^([acoqsxyz]|Arrow.*|Home|End|Backspace|Delete)$/i.test(event.key) : event.key === "F5") return;
  const isCharacter = Array.from(event.key).length === 1;
  if (event.key === "Dead" || (event.altKey && !isCharacter)) return;
  event.preventDefault();
  // The digits choose modes even on keyboards where they need Shift.
  const key = event.code.startsWith("Digit") ? event.code.slice(-1) : event.key;
  if (!event.altKey && !isAltGraph) send({ type: "key", key, repeat: event.repeat });
  if (isCharacter && !hasControl) sendText(event.key);
}

/** @param {ClipboardEvent} event */
function takePaste(event) {
  event.preventDefault();
  const message = { type: "clipboard", text: event.clipboardData ? event.clipboardData.getData("text/plain") : "" };
  if (new Blob([JSON.stringify(message)]).size > limits.max_message_bytes) {
    addNotice(["That is too much text to paste. Drop it as a file."], { isProblem: true });
    return;
  }
  send(message);
  sendModifiers({ ctrlKey: true, metaKey: false, shiftKey: false });
  send({ type: "key", key: "v" });
  sendModifiers({ ctrlKey: false, metaKey: false, shiftKey: false });
}

// Text from a phone's keyboard, a dead key or an input method has no key event of its own.
function takeComposedText() {
  sendText(keyboard.value);
  keyboard.value = "";
}

/**
 * On a touch screen the focus brings up the keyboard, so it must follow the app's.
 * @param {boolean} wantsText
 */
function followTextField(wantsText) {
  if (usesTouch) keyboard[wantsText ? "focus" : "blur"]();
}

/** @param {string} text */
async function copyToClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch (refusal) {
    const field = document.createElement("textarea");
    field.value = text;
    addNotice(["This browser wants you to copy it yourself:", field]);
  }
}

for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
  canvas.addEventListener(type, takePointer);
}
canvas.addEventListener("pointerleave", () => send({ type: "leave" }));
canvas.addEventListener("wheel", takeWheel, { passive: false });
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
// A click would otherwise take the focus from the keyboard's field.
canvas.addEventListener("mousedown", (event) => event.preventDefault());
element("notices").addEventListener("mousedown", (event) => {
  if (event.target instanceof HTMLAnchorElement || event.target instanceof HTMLButtonElement) event.preventDefault();
});
element("notices").addEventListener("keydown", (event) => event.stopPropagation());
window.addEventListener("keydown", takeKey);
window.addEventListener("keyup", sendModifiers);
document.addEventListener("paste", takePaste);
window.addEventListener("blur", releaseAll);
keyboard.addEventListener("compositionend", takeComposedText);
keyboard.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || takeComposedText());
if (!isEmbedded && matchMedia("(pointer: fine)").matches) keyboard.focus();
