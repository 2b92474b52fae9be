"use strict";

const form = document.getElementById("choice");

// On a phone the rail starts folded, so that the view comes first.
if (matchMedia("(max-width: 52rem)").matches) document.getElementById("rail").open = false;

function showControls(select) {
  const takes = select.selectedOptions[0].dataset.takes.split(" ");
  for (const input of select.closest(".field").querySelectorAll("input")) input.disabled = !takes.includes(input.dataset.is);
}

for (const select of form.querySelectorAll("select.ranker")) {
  // One ranker's settings seldom suit another.
  select.addEventListener("change", () => {
    for (const input of select.closest(".field").querySelectorAll("input")) input.value = input.dataset.default ?? "";
    showControls(select);
  });
}

// After Back, a browser restores what was chosen last, beside the figures of the choice before it.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  form.reset();
  form.querySelectorAll("select.ranker").forEach(showControls);
});

// Only the browser knows by which name and path others reach the server.
const link = document.getElementById("link");
if (link) link.textContent = new URL(link.textContent, location.href).href;
