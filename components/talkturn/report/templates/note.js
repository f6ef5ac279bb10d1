one("#copy")?.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(DATA.note);
    one("#copied").textContent = "Copied";
  } catch {
    // A notebook's frame has no clipboard.
    one("#plain-note").replaceChildren(DATA.note);
    one("#plain-note").hidden = false;
    getSelection().selectAllChildren(one("#plain-note"));
    one("#copied").textContent = "Press Ctrl+C or ⌘C";
  }
});
