// Words over the picture. The server joins these scripts into one, so they share their top-level names.
/* exported element, showStatus, addNotice */

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Says why there is no live picture, or with no text that there is one.
 * @param {string} text
 */
function showStatus(text) {
  element("status").textContent = text;
}

/**
 * A card that stays until it is closed. Strings are shown as text, never as markup.
 * @param {(Node | string)[]} contents
 * @param {{isProblem?: boolean, onClose?: () => void}} options
 */
function addNotice(contents, { isProblem = false, onClose = () => {} } = {}) {
  const maxNotices = 6;
  const notice = document.createElement("div");
  const close = document.createElement("button");
  close.textContent = "✕";
  close.setAttribute("aria-label", "Close");
  close.onclick = () => {
    notice.remove();
    onClose();
  };
  notice.className = isProblem ? "problem" : "";
  notice.append(...contents, close);
  const list = element("notices");
  list.append(notice);
  if (list.children.length > maxNotices) list.children[0].remove();
  return notice;
}
