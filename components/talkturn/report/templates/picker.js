// Choosing a label by typing part of it.
const picker = one("#picker");
const pickerInput = one("input", picker);
let picking = null;

// `choices` are [value, name].
function pick({ title, quote, choices, selected, onChoice }) {
  picking = { choices: choices.sort(([, a], [, b]) => a.localeCompare(b)), onChoice };
  one("#picker-title").textContent = title;
  one("#picker-quote").textContent = quote;
  pickerInput.value = "";
  picker.showModal();
  // On a phone the keyboard would cover the choices.
  if (!matchMedia("(pointer: coarse)").matches) pickerInput.focus();
  listChoices(Math.max(0, choices.findIndex(([value]) => value === selected)));
}

function listChoices(place) {
  const typed = pickerInput.value.trim().toLowerCase();
  const tests = [(text) => text === typed, (text) => text.startsWith(typed), (text) => text.includes(typed)];
  const rank = (choice) => tests.findIndex((test) => choice.some((text) => test(text.toLowerCase())));
  const shown = picking.choices.filter((choice) => rank(choice) >= 0).sort((a, b) => rank(a) - rank(b));
  Object.assign(picking, { shown, place: (place + shown.length) % shown.length });
  const options = shown.map(([value, name], at) =>
    make("li", { id: `choice-${at}`, role: "option", ariaSelected: at === picking.place, onclick: () => choose(value) }, name));
  one("#choices").replaceChildren(...options);
  pickerInput.setAttribute("aria-activedescendant", `choice-${picking.place}`);
  options[picking.place]?.scrollIntoView({ block: "nearest" });
}

function closePicker() {
  picker.close();
  returnFocus();
}

function choose(value) {
  closePicker();
  picking.onChoice(value);
}

pickerInput.addEventListener("input", () => listChoices(0));
picker.addEventListener("click", ({ target }) => target.matches("#picker, #cancel") && closePicker());
picker.addEventListener("keydown", (event) => {
  event.stopPropagation();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) listChoices(picking.place + step);
  else if (event.key === "Escape") closePicker();
  else if (event.key !== "Enter" || event.target !== pickerInput) return;
  else if (picking.shown.length) choose(picking.shown[picking.place][0]);
  event.preventDefault();
});
