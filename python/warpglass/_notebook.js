// Runs in a notebook's page, since only the browser knows the way from there to the server.
/* exported showViewer */

/**
 * @typedef {object} ViewerSettings
 * @property {string} box the id of the element to fill
 * @property {number} height of the frame, or 0 for the link alone
 * @property {string} direct the server's address on its own machine
 * @property {string} proxy its address as the user has given it, or empty
 * @property {string} relay the port and the path for Jupyter's proxy, or empty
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

/** @returns {string | undefined} the path of the Jupyter server that this page is from, if any */
function jupyterBase() {
  const config = document.getElementById("jupyter-config-data");
  return config ? JSON.parse(config.textContent || "{}").baseUrl : document.body.dataset.baseUrl;
}

/**
 * The relay has its port while the kernel's Jupyter runs. Later another user may have it, and get Jupyter's cookies.
 * @param {ViewerSettings} settings
 */
async function mayConnect({ kernel }) {
  const base = jupyterBase();
  return !base || !kernel || await askJupyter(`${base}api/kernels/${kernel}`) === 200;
}

/**
 * @param {ViewerSettings} settings
 * @returns {Promise<string>} the server's address from this browser
 */
async function findRoute({ direct, proxy, relay }) {
  const base = jupyterBase();
  if (proxy || !base || !relay) return proxy || direct;
  return await askJupyter(`${base}server-proxy/servers-info`) === 200 ? `${base}proxy/${relay}` : direct;
}

/** @param {ViewerSettings} settings */
async function showViewer(settings) {
  // One output may be in the page twice.
  const script = document.currentScript;
  const box = (script && script.previousElementSibling) || document.getElementById(settings.box);
  if (!box) return;
  const showEnd = () => box.replaceChildren("Run this cell to see Warpglass.");
  /** @param {() => void} connect */
  const ifAllowed = async (connect) => (await mayConnect(settings) ? connect() : showEnd());
  if (!await mayConnect(settings)) return showEnd();
  const route = await findRoute(settings);
  const caption = document.createElement("div");
  caption.style.cssText = "margin-top: 4px; font-size: 12px";
  box.replaceChildren(caption);

  const link = document.createElement("a");
  link.href = `${route}?${settings.query}`;
  const base = jupyterBase();
  // The app's page asks the same question of Jupyter before it connects again.
  const isProxied = base && settings.kernel && link.origin === location.origin;
  if (isProxied) {
    link.search += `&${new URLSearchParams({ jupyter: base, kernel: settings.kernel })}`;
    link.onclick = link.onauxclick = (event) => {
      if (event.button > 1) return;
      event.preventDefault();
      ifAllowed(() => window.open(link.href, "_blank", "noreferrer"));
    };
  }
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
  const address = `${link.href}&embedded=1`;
  if (isProxied) {
    // A frame starts again whenever its cell is moved. With no source it starts blank, and can ask first.
    frame.onload = () => {
      if (frame.contentDocument?.URL === "about:blank") ifAllowed(() => frame.contentWindow?.location.replace(address));
    };
  } else {
    frame.src = address;
  }
  frame.title = "Warpglass";
  frame.allow = "clipboard-write";
  frame.style.cssText = `display: block; width: 100%; height: ${settings.height}px; border: 0; border-radius: 6px`;
  box.prepend(frame);
}
