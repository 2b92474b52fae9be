// The desk works as plain forms. This adds keys, keeps drafts, and keeps the form on screen when a save fails.
"use strict";

// A key acts only if no other follows this soon, so that a word or a longer number is never taken for it.
const pauseMilliseconds = 400;
// A letter may begin a word, and 1 may begin a grade of 10: there is more time for the rest of those.
const longPauseMilliseconds = 1200;
const patienceMilliseconds = 20000;

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const isBusy = () => main.getAttribute("aria-busy") === "true";

function showFailure(message) {
  byId("failure").textContent = message;
  byId("failure").hidden = false;
  byId("saved")?.remove();
}

// Undo would now take back the answer before the one that the assessor has in mind.
function showUnsaved(message) {
  showFailure(message);
  for (const undo of main.querySelectorAll("[value=withdrawn]")) undo.disabled = true;
}

const draftKey = () => `draft ${location.pathname} ${byId("question").dataset.item}`;
const saveDraft = () => sessionStorage.setItem(draftKey(), byId("rationale").value);

function restoreDraft() {
  if (byId("question")) byId("rationale").value = sessionStorage.getItem(draftKey()) ?? byId("rationale").value;
}

// send returns what went wrong, or nothing once the next page is shown.
async function send(form, button) {
  const response = await fetch(form.action, {
    method: "POST",
    body: new URLSearchParams(new FormData(form, button)),
    signal: AbortSignal.timeout(patienceMilliseconds),
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || !page.getElementById("failure")) {
    return page.getElementById("problem")?.textContent ?? `Not saved. ${page.body.textContent.slice(0, 200)}`;
  }
  if (form.id === "question") sessionStorage.removeItem(draftKey());
  main.replaceChildren(...page.querySelector("main").childNodes);
  restoreDraft();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  byId("announcer").textContent = byId("saved")?.textContent ?? "";
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (isBusy()) return;
  clearKeys();
  main.setAttribute("aria-busy", "true");
  const failure = await send(form, event.submitter).catch(
    () => "Not saved: the server did not confirm it. Give the same answer again; it will not be stored twice.");
  main.removeAttribute("aria-busy");
  if (failure && form.id === "question") showUnsaved(failure);
  else if (failure) showFailure(failure);
});

// The second click of a double click would land on the next document.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

let keys = "";
let timer;

function clearKeys() {
  clearTimeout(timer);
  keys = "";
  main.querySelector(".armed")?.classList.remove("armed");
}

function takeKey(key) {
  const typed = keys + key;
  clearKeys();
  const controls = [...main.querySelectorAll("[data-key]")].filter((control) => control.dataset.key.startsWith(typed.toLowerCase()));
  const exact = controls.find((control) => control.dataset.key === typed.toLowerCase());
  if (exact?.matches("textarea")) {
    exact.focus();
  } else if (controls.length > 0) {
    keys = typed;
    exact?.classList.add("armed");
    timer = setTimeout(pressArmed, exact && controls.length === 1 && /\d/.test(typed) ? pauseMilliseconds : longPauseMilliseconds);
  } else if (byId("question") && /^[\d.,]+$/.test(typed)) {
    keys = typed;
    timer = setTimeout(clearKeys, longPauseMilliseconds);
    showUnsaved(`Not saved: ${typed} is not a grade.`);
  } else if (byId("rationale")) {
    byId("rationale").focus();
    byId("rationale").value += typed;
    saveDraft();
  } else {
    keys = typed;
    timer = setTimeout(clearKeys, longPauseMilliseconds);
  }
}

function pressArmed() {
  const armed = main.querySelector(".armed");
  clearKeys();
  armed?.click();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  if (event.key === "Escape") {
    clearKeys();
    main.focus({ preventScroll: true });
  } else if (event.target.matches("input, textarea") || isBusy() || !byId("failure")) {
    return;
  } else if (event.key === "Enter" && keys) {
    event.preventDefault();
    pressArmed();
  } else if ([...event.key].length === 1 && (keys || event.key !== " ")) {
    event.preventDefault();
    takeKey(event.key);
  }
});

document.addEventListener("input", (event) => event.target.id === "rationale" && saveDraft());
restoreDraft();
