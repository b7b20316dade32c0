// Every page works without this script. It adds keys, dropping of files, and signs of progress.
"use strict";

const UNREACHABLE = "The service cannot be reached. Check that it is still running.";

const setBusy = (busy) => document.body.setAttribute("aria-busy", busy);
const isBusy = () => document.body.getAttribute("aria-busy") === "true";
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

function showFailure(near, message) {
  document.querySelector(".failure[data-shown]")?.remove();
  const line = Object.assign(document.createElement("p"), { className: "failure", role: "alert" });
  line.dataset.shown = "";
  line.textContent = message;
  near.after(line);
  line.scrollIntoView({ block: "nearest" });
}

// Fetches while showing that the page is busy. A refusal appears after `near`, and gives null.
async function request(near, address, options) {
  setBusy(true);
  document.querySelector(".failure[data-shown]")?.remove();
  try {
    const response = await fetch(address, options);
    if (response.ok) return response;
    showFailure(near, (await response.json()).detail);
  } catch {
    showFailure(near, UNREACHABLE);
  } finally {
    setBusy(false);
  }
  return null;
}

async function download(near, address, options) {
  const response = await request(near, address, options);
  if (!response) return;
  const link = document.createElement("a");
  link.download = response.headers.get("Content-Disposition").split('"')[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
}

// An element with `data-key` is pressed, or given the focus, by that key. Somebody who begins a note
// before its field has the focus must press nothing, so a key counts only if no other follows it.
const ALONE_MILLISECONDS = 600;
let waiting = null;

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select");
  if (typing && event.key === "Escape") return event.target.blur();
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // While the next pair is loading, a key would act on one that has just been decided.
  if (event.key.length > 1 || isBusy() || (event.key === " " && !waiting)) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  const note = document.querySelector("textarea[name=note]");
  if (waiting || !target) {
    clearTimeout(waiting?.timer);
    if (note) note.value += waiting?.key ?? "";
    waiting = null;
    return note?.focus();
  }
  event.preventDefault();
  if (target.matches("input, textarea")) return target.focus();
  const press = () => {
    waiting = null;
    target.click();
  };
  waiting = { key: event.key, timer: setTimeout(press, ALONE_MILLISECONDS) };
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (link.matches("[data-download]")) {
    event.preventDefault();
    download(link.closest(".heading"), link.href);
  } else if (!link.matches("[href^='#'], [target], [download]")) {
    setBusy(true);
  }
});
addEventListener("pageshow", (event) => {
  setBusy(false);
  // A page that Back restores whole may show a pair that is decided by now.
  if (event.persisted && document.querySelector(".decide")) location.reload();
});

let answeredFiles = [];

addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  // A second press must not record a verdict or start a job twice.
  if (form.method === "post" && isBusy()) return event.preventDefault();
  const action = submitter?.getAttribute("formaction") ?? form.action;
  const body = new FormData(form);
  if (form.id === "answered") answeredFiles.forEach((file) => body.append("files", file));
  if (form.matches("[data-upload]")) {
    event.preventDefault();
    upload(form, body);
  } else if (form.matches("[data-download]")) {
    event.preventDefault();
    download(form, `${action}?${new URLSearchParams(body)}`);
  } else if (submitter?.matches("[data-download]")) {
    event.preventDefault();
    download(form, action, { method: "POST", body });
  } else if (form.matches("[data-inline]")) {
    // A refusal appears beside the form, which keeps what was entered.
    event.preventDefault();
    const response = await request(form, action, { method: "POST", body });
    if (response) location.assign(response.url);
  } else if (form.dataset.into) {
    // Only the answer is replaced, so that the chosen files stay chosen for the next question.
    event.preventDefault();
    const answer = document.getElementById(form.dataset.into);
    answer.replaceChildren();
    const response = await request(document.getElementById("question"), action, { method: "POST", body });
    if (!response) return;
    answeredFiles = body.getAll("files");
    answer.replaceChildren(...parsed(await response.text()).getElementById(answer.id).childNodes);
    // A kept question's answer has an address of its own, to bookmark or to send.
    history.replaceState(null, "", response.headers.get("Content-Location") ?? document.getElementById("question").action);
    answer.scrollIntoView();
  } else {
    setBusy(true);
  }
});

// `fetch` cannot report how much of a body has been sent.
function upload(form, body) {
  const bytes = body.getAll("files").reduce((sum, file) => sum + file.size, 0);
  const most = Number(form.dataset.upload);
  if (bytes > most) {
    return showFailure(form, `These files are over the limit of ${most / 1e6} MB; add them in parts.`);
  }
  const bar = form.querySelector("progress");
  const sending = new XMLHttpRequest();
  sending.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { max: total, value: loaded });
  sending.onloadend = () => {
    if (sending.status === 200) return location.assign(sending.responseURL);
    bar.hidden = true;
    setBusy(false);
    showFailure(form, sending.status ? JSON.parse(sending.responseText).detail : UNREACHABLE);
  };
  bar.hidden = false;
  setBusy(true);
  sending.open("POST", form.action);
  sending.send(body);
}

// Gives the files under a dropped entry, each named by its path, which becomes its id.
async function filesUnder(entry, folder = "") {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [new File([file], folder + entry.name, { lastModified: file.lastModified })];
  }
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await filesUnder(child, `${folder}${entry.name}/`)));
  }
}

// Many exports have one name, such as result.json.
function freeName(path, taken) {
  const stem = path.split("/")[0].replace(/\.\w+$/, "");
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem} ${number}`;
  return name;
}

function acceptDrops(form) {
  const input = form.querySelector("[type=file]");
  const name = form.querySelector("[name=corpus]");
  const output = form.querySelector("output");
  // Each drop or choice adds to the files before it. The same file is taken once.
  const chosen = new Map();
  const choose = (files) => {
    for (const file of files) chosen.set(JSON.stringify([file.name, file.size, file.lastModified]), file);
    const all = new DataTransfer();
    chosen.forEach((file) => all.items.add(file));
    input.files = all.files;
    const names = [...input.files].map((file) => file.name);
    const more = names.length > 3 ? ` and ${(names.length - 3).toLocaleString("en")} more` : "";
    output.value = `Ready: ${names.slice(0, 3).join(", ")}${more}`;
    output.parentElement.hidden = !names.length;
    if (name && names.length) name.value ||= freeName(names[0], JSON.parse(form.dataset.taken));
  };
  input.addEventListener("change", () => choose([...input.files]));
  form.querySelector("[data-clear]").addEventListener("click", () => {
    chosen.clear();
    choose([]);
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  addEventListener("drop", async (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesUnder(entry) : item.getAsFile();
    });
    try {
      choose((await Promise.all(dropped)).flat());
    } catch (error) {
      return showFailure(form, `The browser could not read what was dropped: ${error.message}`);
    }
    form.querySelector(".primary").focus();
  });
}

// Follows a job. Its page has no progress once the job has ended, and is then loaded anew.
async function poll(progress) {
  try {
    const response = await fetch(location.href);
    const fresh = parsed(await response.text()).getElementById(progress.id);
    if (response.status === 503) progress.firstElementChild.textContent = "Waiting for the database…";
    else if (!fresh) return location.reload();
    else if (!fresh.isEqualNode(progress)) progress.replaceChildren(...fresh.childNodes);
  } catch {
    progress.firstElementChild.textContent = UNREACHABLE;
  }
  setTimeout(poll, 700, progress);
}

// An image's own request could show neither the plot's cautions nor why it was refused.
async function loadPlot(figure) {
  figure.setAttribute("aria-busy", true);
  const response = await request(figure, figure.dataset.source);
  figure.setAttribute("aria-busy", false);
  if (!response) return;
  const src = URL.createObjectURL(await response.blob());
  figure.replaceChildren(Object.assign(new Image(), { src, alt: figure.ariaLabel }));
  for (const textContent of JSON.parse(response.headers.get("Authclust-Warnings") ?? "[]")) {
    figure.after(Object.assign(document.createElement("p"), { className: "warning", textContent }));
  }
}

function remember(input) {
  input.value = localStorage.getItem(input.name) ?? "";
  input.addEventListener("input", () => localStorage.setItem(input.name, input.value));
}

document.querySelectorAll("[data-upload]").forEach(acceptDrops);
document.querySelectorAll("[data-poll]").forEach(poll);
document.querySelectorAll(".plot").forEach(loadPlot);
document.querySelectorAll("[data-remember]").forEach(remember);
