// Uploads and downloads.
/* global element, addNotice, limits, socket */
/* exported addressWith, offerDownload */

/**
 * The page's own address, which holds the token and any prefix of a proxy.
 * @param {Record<string, string>} query
 */
function addressWith(query) {
  const address = new URL(location.href);
  address.hash = "";
  for (const [key, value] of Object.entries(query)) address.searchParams.set(key, value);
  return address;
}

/** @param {{id: number, name: string, size: string}} file */
function offerDownload({ id, name, size }) {
  const link = document.createElement("a");
  link.href = addressWith({ download: String(id) }).href;
  link.download = name;
  link.textContent = `Download ${name} (${size})`;
  const notice = addNotice([link]);
  notice.classList.add("download");
  link.onclick = () => notice.remove();
}

/**
 * @param {File} file
 * @param {boolean} opens
 * @returns {Promise<void>}
 */
function upload(file, opens) {
  // fetch() cannot report an upload's progress.
  const request = new XMLHttpRequest();
  const progress = document.createElement("progress");
  const notice = addNotice([`Uploading ${file.name}`, progress], { onClose: () => request.abort() });
  return new Promise((resolve, reject) => {
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.onloadend = () => {
      notice.remove();
      if (request.status === 200) return resolve();
      reject(new Error(request.responseText || "it was cancelled, the connection was lost, or the server has no room"));
    };
    request.open("POST", addressWith({ upload: file.name, open: String(opens) }));
    request.send(file);
  });
}

/**
 * The smallest file goes last and is opened, since it may be a header that names the others.
 * @param {FileList} list
 */
async function uploadAll(list) {
  const files = Array.from(list).sort((a, b) => b.size - a.size);
  for (const file of files) {
    try {
      // The port may be another program's by now.
      if (!socket) throw new Error("Warpglass is not connected");
      if (file.size > limits.max_upload_bytes) throw new Error(`the limit is ${limits.max_upload_bytes / 2 ** 30} GiB`);
      await upload(file, file === files[files.length - 1]);
    } catch (error) {
      addNotice([`${file.name} was not uploaded: ${/** @type {Error} */ (error).message}.`], { isProblem: true });
      return;
    }
  }
}

const chooser = /** @type {HTMLInputElement} */ (element("chooser"));
chooser.addEventListener("change", () => {
  if (chooser.files) uploadAll(chooser.files);
  chooser.value = "";
});
window.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
window.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
window.addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  if (event.dataTransfer) uploadAll(event.dataTransfer.files);
});
