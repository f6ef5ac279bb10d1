function filterConversations() {
  const table = one("#conversations");
  const query = one("#search").value.trim().toLowerCase();
  const topic = all("th.topic", table)[one("#topic").value];
  const touched = one("#touched").value === "yes";
  const urgent = one("#urgent").checked;
  const rows = [...table.tBodies[0].rows];
  one("#touched").hidden = !topic;
  for (const row of rows) {
    row.hidden =
      !row.cells[0].textContent.toLowerCase().includes(query) ||
      (urgent && !row.classList.contains("urgent")) ||
      (topic !== undefined && row.cells[topic.cellIndex].hasChildNodes() !== touched);
  }
  one("#shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

one(".toolbar").addEventListener("input", filterConversations);
// After Back, the browser restores the controls and the table must agree with them.
addEventListener("pageshow", filterConversations);
