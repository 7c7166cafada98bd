// Keeps the WebSocket open, and acts on what the server says.
/* global element, showStatus, isEmbedded, canvas, decodeFrame, drawFrame, displayMessage, watchDisplay */
/* global followTextField, copyToClipboard, addressWith, offerDownload, releaseAll */

const protocolVersion = 1;
const silenceMs = 8000; // The server speaks once a second.
const policyViolation = 1008;
const connectingAgain = 4000; // The server takes any other close for that of the tab.
const limits = { max_message_bytes: 0, max_upload_bytes: 0 };
// A notebook gives these where the page comes through its proxy.
const { jupyter, kernel } = Object.fromEntries(new URLSearchParams(location.search));
/** @type {WebSocket | null} */
let socket = null;

/** @param {object} message */
function send(message) {
  if (socket && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** @param {{fps: number, delay_ms: number, bytes_per_second: number, encoder: string}} figures */
function showFigures({ fps, delay_ms: delay, bytes_per_second: bytes, encoder }) {
  const rate = `${fps.toFixed(0)} FPS · ${delay.toFixed(0)} ms · ${(bytes * 8e-6).toFixed(1)} Mbit/s · ${encoder}`;
  element("figures").textContent = `Stream: ${fps > 0 ? rate : "at rest"}`;
}

/** @param {any} message */
function take(message) {
  switch (message.type) {
    case "hello":
      if (message.version !== protocolVersion) location.reload();
      Object.assign(limits, message);
      releaseAll();
      return send(displayMessage());
    case "state":
      document.title = message.title || "Warpglass";
      canvas.style.cursor = message.cursor;
      return followTextField(message.wants_text);
    case "figures":
      showFigures(message);
      return send({ type: "alive" });
    case "clipboard":
      return copyToClipboard(message.text);
    case "download":
      return offerDownload(message);
  }
}

/**
 * Runs one connection.
 * @returns {Promise<{isFinal: boolean, reason: string}>} how it ended
 */
function connect() {
  const address = addressWith({});
  address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  // Proxies log a WebSocket's address, so the secrets go as subprotocols.
  const secrets = Array.from(address.searchParams, (pair) => pair.join("."))
    .filter((text) => /^(token|proxy_key)\.\w+$/.test(text));
  address.searchParams.delete("token");
  address.searchParams.delete("proxy_key");
  const own = (socket = new WebSocket(address, ["warpglass", ...secrets]));
  own.binaryType = "arraybuffer";
  /** @type {Frame} */
  let frame;
  let headerTime = 0;
  let drawn = Promise.resolve();

  return new Promise((resolve) => {
    const end = (reason = "", isFinal = false) => {
      clearTimeout(watchdog);
      own.onmessage = own.onclose = null;
      own.close(connectingAgain);
      resolve({ isFinal, reason });
    };
    let watchdog = setTimeout(end, silenceMs);

    /** @param {ArrayBuffer} images */
    const show = (images) => {
      const shown = frame;
      const confirmation = { type: "confirm", id: shown.id, transfer_ms: performance.now() - headerTime };
      // Frames decode side by side, but each patches the one before it.
      drawn = Promise.all([decodeFrame(shown, images), drawn]).then(([bitmaps]) => {
        if (socket !== own) return;
        drawFrame(shown, bitmaps);
        showStatus("");
        send(confirmation);
      }).catch(() => end("a picture could not be decoded"));
    };

    own.onclose = ({ code, reason }) => end(code === policyViolation ? reason : "");
    own.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(end, silenceMs);
      if (typeof data !== "string") return show(data);
      const message = JSON.parse(data);
      if (message.type === "goodbye") return end("", true);
      if (message.type !== "frame") return take(message);
      frame = message;
      headerTime = performance.now();
    };
  });
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Jupyter's proxy gives its cookies to whoever has the port, which is ours only while the notebook's Jupyter runs.
 * @returns {Promise<boolean>} whether the kernel is gone. It waits until Jupyter answers.
 */
async function hasLostKernel() {
  const found = 200, notFound = 404;
  while (jupyter) {
    const [, xsrf = ""] = document.cookie.match(/\b_xsrf=([^;]*)/) || [];
    const headers = { "X-XSRFToken": xsrf };
    const reply = await fetch(`${jupyter}api/kernels/${kernel}`, { headers, cache: "no-store" }).catch(() => null);
    if (reply && [found, notFound].includes(reply.status)) return reply.status === notFound;
    await sleep(1000);
  }
  return false;
}

/**
 * Waits until this page's own server answers. A WebSocket takes the cookies of everything on its host, such as
 * Jupyter's, to whichever program has the port by now.
 * @returns {Promise<string>} why the server never will, or nothing once it has
 */
async function awaitServer() {
  // Without a relay, such a proxy passes the cookies on to any program that has the port in its path.
  if (!jupyter && /\/proxy\/(absolute\/)?\d+\//.test(location.pathname))
    return "The connection is lost. Reload this page only if your server still has that port.";
  const forbidden = 403;
  // A proxy may need its cookies to let the request in. It shows by its prefix or its encryption.
  const credentials = location.protocol === "http:" && location.pathname === "/" ? "omit" : "same-origin";
  for (; !await hasLostKernel(); await sleep(500)) {
    const cancel = new AbortController();
    setTimeout(() => cancel.abort(), silenceMs);
    const { status, text } = await fetch(addressWith({ prove: "1" }), { credentials, signal: cancel.signal })
      .then(async (reply) => ({ status: reply.status, text: await reply.text() }))
      .catch(() => ({ status: 0, text: "" }));
    if (text === document.documentElement.dataset.proof) return "";
    if (status === forbidden && text) return text;
  }
  return "The notebook's kernel has ended. Run the cell again.";
}

/** @param {string} status */
function giveUp(status) {
  showStatus(status);
  // A reload of the frame must not go to that port later.
  if (jupyter) history.replaceState(null, "", jupyter);
}

async function stayConnected() {
  for (;;) {
    const { isFinal, reason } = await connect();
    socket = null;
    element("figures").textContent = "";
    if (isFinal) return giveUp(`Warpglass has ended.${isEmbedded ? "" : " You can close this tab."}`);
    showStatus(reason ? `Disconnected: ${reason}. Trying again…`
      : "The connection is lost. Reconnecting… The scene stays as it was. Is your SSH tunnel up?");
    await sleep(reason ? 3000 : 500);
    const refused = await awaitServer();
    if (refused) return giveUp(refused);
  }
}

// The browser's menu would offer to reload the frame alone, from a port that may be another program's by now.
element("status").oncontextmenu = (event) => event.preventDefault();
watchDisplay(() => send(displayMessage()));
stayConnected();
