// Choosing a label by typing part of it.
const picker = one("#picker");
const pickerInput = one("input", picker);
let picking = null;

function pick(title, labels, selected, onChoice) {
  picking = { labels, onChoice };
  one("#picker-title").textContent = title;
  pickerInput.value = "";
  picker.showModal();
  listChoices(Math.max(0, labels.indexOf(selected)));
}

function listChoices(place) {
  const typed = pickerInput.value.trim().toLowerCase();
  const start = (label) => label.toLowerCase().indexOf(typed);
  const rank = (label) => (label.toLowerCase() === typed ? 0 : start(label) === 0 ? 1 : 2);
  const shown = picking.labels.filter((label) => start(label) >= 0).sort((a, b) => rank(a) - rank(b));
  Object.assign(picking, { shown, place: (place + shown.length) % shown.length });
  const options = shown.map((label, at) => {
    const option = Object.assign(document.createElement("li"), { textContent: label });
    Object.assign(option, { id: `choice-${at}`, role: "option", ariaSelected: at === picking.place });
    option.addEventListener("click", () => choose(label));
    return option;
  });
  one("#choices").replaceChildren(...options);
  pickerInput.setAttribute("aria-activedescendant", `choice-${picking.place}`);
  options[picking.place]?.scrollIntoView({ block: "nearest" });
}

function choose(label) {
  picker.close();
  document.activeElement.blur();
  picking.onChoice(label);
}

pickerInput.addEventListener("input", () => listChoices(0));
picker.addEventListener("click", (event) => event.target === picker && picker.close());
picker.addEventListener("keydown", (event) => {
  event.stopPropagation();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) listChoices(picking.place + step);
  else if (event.key === "Enter" && picking.shown.length) choose(picking.shown[picking.place]);
  else return;
  event.preventDefault();
});
