// Runs in a notebook's page, since only the browser knows the way from there to the server.
/* exported showViewer */

/**
 * @typedef {object} ViewerSettings
 * @property {string} box the id of the element to fill
 * @property {number} height of the frame, or 0 for the link alone
 * @property {string} direct the server's address on its own machine
 * @property {string} proxy its address as the user has given it, or empty
 * @property {string} query with the secrets
 * @property {string} tunnelCommand
 * @property {string} kernel Jupyter's id for it, or empty
 */

/**
 * @param {string} address
 * @returns {Promise<number>} the status of Jupyter's answer, or 0
 */
async function askJupyter(address) {
  const [, xsrf = ""] = document.cookie.match(/\b_xsrf=([^;]*)/) || [];
  const reply = await fetch(address, { headers: { "X-XSRFToken": xsrf } }).catch(() => null);
  return reply ? reply.status : 0;
}

/**
 * @param {ViewerSettings} settings
 * @returns {Promise<string | null>} the server's address from this browser, or null if its kernel has gone
 */
async function findRoute({ direct, proxy, kernel }) {
  const config = document.getElementById("jupyter-config-data");
  const base = config ? JSON.parse(config.textContent || "{}").baseUrl : document.body.dataset.baseUrl;
  if (!base) return proxy || direct;
  // The port in an old output may be someone else's by now, and a proxy would send them Jupyter's cookies.
  if (kernel && await askJupyter(`${base}api/kernels/${kernel}`) === 404) return null;
  if (proxy) return proxy;
  const hasProxy = await askJupyter(`${base}server-proxy/servers-info`) === 200;
  return hasProxy ? `${base}proxy/${new URL(direct).port}/` : direct;
}

/** @param {ViewerSettings} settings */
async function showViewer(settings) {
  // One output may be in the page twice.
  const script = document.currentScript;
  const box = (script && script.previousElementSibling) || document.getElementById(settings.box);
  if (!box) return;
  const route = await findRoute(settings);
  const caption = document.createElement("div");
  caption.style.cssText = "margin-top: 4px; font-size: 12px";
  box.replaceChildren(caption);
  if (route === null) return caption.append("Run this cell to see Warpglass.");

  const link = document.createElement("a");
  link.href = `${route}?${settings.query}`;
  link.target = "_blank";
  link.rel = "noreferrer";
  link.textContent = "Open Warpglass in a tab";
  caption.append(link);
  if (route === settings.direct) {
    const command = document.createElement("code");
    command.textContent = settings.tunnelCommand;
    caption.append(` · From another machine, forward port ${new URL(route).port}: `, command);
  }
  if (settings.height === 0) return;

  const frame = document.createElement("iframe");
  frame.src = `${link.href}&embedded=1`;
  frame.title = "Warpglass";
  frame.allow = "clipboard-write";
  frame.style.cssText = `display: block; width: 100%; height: ${settings.height}px; border: 0; border-radius: 6px`;
  box.prepend(frame);
}
