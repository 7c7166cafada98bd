// Runs in a notebook's page, since only the browser knows the way from there to the server.
/* exported showViewer */

/**
 * @typedef {object} ViewerSettings
 * @property {string} box the id of the element to fill
 * @property {number} height of the frame, or 0 for the link alone
 * @property {string} direct the server's address on its own machine
 * @property {string} proxy its address as the user has given it, perhaps with {port}, or empty
 * @property {string} relay the port and the path for Jupyter's proxy, or empty
 * @property {string} query with the secrets
 * @property {string} proof what the server alone answers
 * @property {string} tunnelCommand
 * @property {string} kernel Jupyter's id for it, or empty
 */

/**
 * @typedef {object} Route
 * @property {string} address of the app
 * @property {string} kernelAddress where Jupyter says whether the kernel runs, or empty
 * @property {Record<string, string>} headers for Jupyter
 * @property {string} proof empty behind a proxy. A relay has its port for as long as the kernel's Jupyter runs.
 */

/**
 * Loads the app whenever its port is known to be ours. Whoever else had that port would get Jupyter's cookies.
 * A tab gets a copy of this function's text, so it uses nothing else from this file.
 * @param {HTMLIFrameElement} frame with no source, so that it starts blank again whenever it is moved
 * @param {Route} route
 */
function loadWhenSafe(frame, { address, kernelAddress, headers, proof }) {
  const found = 200, notFound = 404;
  // Going back in a tab would otherwise take an old answer from the cache.
  const askForKernel = () => fetch(kernelAddress, { headers, cache: "no-store" }).then(({ status }) => status, () => 0);
  const isProved = () => fetch(`${address}&prove=1`, { credentials: "omit" })
    .then(async (reply) => await reply.text() === proof).catch(() => false);
  const advice = proof
    ? `Warpglass does not answer at ${new URL(address).host}. Forward that port, let this site reach your local ` +
      "network, or run the cell again."
    : "Jupyter does not answer. If it has restarted, run the cell again.";
  frame.allow = "clipboard-write *";
  frame.onload = async () => {
    const blank = frame.contentDocument;
    while (blank?.URL === "about:blank" && blank === frame.contentDocument) {
      const kernel = kernelAddress ? await askForKernel() : found;
      if (kernel === notFound) return frame.parentElement?.replaceChildren("Run the cell again to see Warpglass.");
      if (proof ? await isProved() : kernel === found) return frame.contentWindow?.location.replace(address);
      blank.body.style.cssText = "margin: 2em; background: #11141a; color: #dfe4ec; font: 14px system-ui";
      blank.body.textContent = advice;
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  };
}

/**
 * A tab with the app's own address would ask nobody when it is reloaded or restored, so the app gets a frame there too.
 * @param {Route} route
 * @returns {string} the address of a page that this browser holds
 */
function tabFor(route) {
  const values = JSON.stringify({ route, title: `Warpglass: ${document.title}` }).replace(/</g, "\\u003c");
  const script = `const { route, title } = ${values}, frame = document.createElement("iframe");
    document.title = title;
    (${loadWhenSafe})(frame, route);
    document.body.append(frame);
    frame.focus();`;
  const style = "iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }";
  // This file is itself within a script element, which a plain closing tag would end.
  const page = `<!doctype html><style>${style}</style><body><script>${script}\u003c/script>`;
  return URL.createObjectURL(new Blob([page], { type: "text/html; charset=utf-8" }));
}

/** @returns {string | undefined} the path of the Jupyter server that this page is from, if any */
function jupyterBase() {
  const config = document.getElementById("jupyter-config-data");
  const base = config ? JSON.parse(config.textContent || "{}").baseUrl : document.body.dataset.baseUrl;
  // VS Code may put a whole address there, for the scripts of widgets.
  return base?.startsWith("/") ? base : undefined;
}

/**
 * @param {ViewerSettings} settings
 * @returns {string} the server's own address from this browser
 */
function serverAddress({ direct, proxy }) {
  return new URL(proxy.replace("{port}", new URL(direct).port) || direct, document.baseURI).href;
}

/**
 * @param {ViewerSettings} settings
 * @param {string | undefined} jupyter its path
 * @returns {Promise<Route | null>} null for a given proxy that is Jupyter's, and cannot be given the relay
 */
async function findRoute(settings, jupyter) {
  const { proxy, relay, query, proof, kernel } = settings;
  const server = serverAddress(settings), plain = `${server}?${query}`;
  // The proxy of another front end may need its own login, and then a request without cookies cannot pass.
  if (!jupyter) return { address: plain, kernelAddress: "", headers: {}, proof: proxy ? "" : proof };

  const [, xsrf = ""] = document.cookie.match(/\b_xsrf=([^;]*)/) || [];
  const headers = { "X-XSRFToken": xsrf };
  const kernelAddress = kernel && `${location.origin}${jupyter}api/kernels/${kernel}`;
  const hasProxy = () => fetch(`${jupyter}server-proxy/servers-info`, { headers }).then(({ ok }) => ok, () => false);
  if (proxy ? new URL(server).origin !== location.origin : !relay || !await hasProxy())
    return { address: plain, kernelAddress, headers, proof };

  const pattern = proxy || `${jupyter}proxy/{port}/`;
  if (!relay || !/\{port\}\/?$/.test(pattern)) return null;
  const address = new URL(pattern.replace(/\{port\}\/?$/, relay), document.baseURI);
  // The app's page asks Jupyter for the kernel too, before it connects again.
  address.search = `${query}&${new URLSearchParams({ jupyter, kernel })}`;
  return { address: address.href, kernelAddress, headers, proof: "" };
}

/**
 * @param {ViewerSettings} settings
 * @param {string} address of the app
 * @param {string} tab what the link opens
 */
function captionFor({ direct, tunnelCommand }, address, tab) {
  const link = document.createElement("a");
  Object.assign(link, { href: tab, target: "_blank", rel: "noreferrer", textContent: "Open Warpglass in a tab" });
  const caption = document.createElement("div");
  caption.style.cssText = "margin-top: 4px; font-size: 12px";
  caption.append(link);
  if (address.startsWith(direct)) {
    const command = document.createElement("code");
    command.textContent = tunnelCommand;
    caption.append(` · From another machine, forward port ${new URL(direct).port}: `, command);
  }
  return caption;
}

/** @param {ViewerSettings} settings */
async function showViewer(settings) {
  // One output may be in the page twice. Most front ends run this script within its own.
  const selector = `#${settings.box}`;
  const box = document.currentScript?.parentElement?.querySelector(selector) || document.querySelector(selector);
  if (!box) return;
  const jupyter = jupyterBase();
  const route = await findRoute(settings, jupyter);
  if (!route) {
    return box.replaceChildren("WARPGLASS_PROXY is refused, since it would send Jupyter's cookies to whoever has the " +
      "port later. On Jupyter's own address it must end in {port}, and the kernel must see Jupyter's process.");
  }
  // VS Code shows outputs in a frame, and gives their links to another browser, which does not hold our page.
  const tab = jupyter || window === window.top ? tabFor(route) : route.address;
  box.replaceChildren(captionFor(settings, route.address, tab));
  if (settings.height === 0) return;

  const frame = document.createElement("iframe");
  loadWhenSafe(frame, { ...route, address: `${route.address}&embedded=1` });
  frame.title = "Warpglass";
  frame.style.cssText = `display: block; width: 100%; height: ${settings.height}px; border: 0; border-radius: 6px`;
  box.prepend(frame);
}
