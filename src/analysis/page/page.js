const filter = document.querySelector("#budgets input");
filter.addEventListener("input", () => {
  for (const row of document.querySelectorAll("#budgets tbody tr")) {
    row.hidden = !row.cells[0].textContent.includes(filter.value);
  }
});

const choice = document.querySelector("#profiles select");
const show = () => document.querySelectorAll(".profile").forEach((profile, index) => {
  profile.hidden = index !== choice.selectedIndex;
  if (!profile.hidden) profile.querySelectorAll(".flames").forEach((graph) => zoom(graph));
});
choice?.addEventListener("change", show);
addEventListener("resize", show);
show();

for (const graph of document.querySelectorAll(".flames")) {
  graph.addEventListener("click", ({ target }) => zoom(graph, target.closest("rect")));
}

// Stretches `focus`, or else the whole graph, to the full width.
function zoom(graph, focus) {
  const rects = [...graph.querySelectorAll("rect")];
  const span = (rect) => [+rect.getAttribute("fg:x"), +rect.getAttribute("fg:w")];
  const [start, width] = focus ? span(focus) : [0, Math.max(...rects.map((rect) => span(rect)[1]))];
  const characters = graph.getBoundingClientRect().width / 7.3;
  for (const rect of rects) {
    const [x, w] = span(rect);
    const left = Math.max(0, (x - start) / width);
    const share = Math.max(0, Math.min(1, (x + w - start) / width) - left);
    const [title, , text] = rect.parentNode.children;
    const label = title.textContent.replace(/\u2060? \([^(]*$/, "");
    const room = Math.floor(share * characters - 1);
    rect.setAttribute("x", `${100 * left}%`);
    rect.setAttribute("width", `${100 * share}%`);
    text.setAttribute("x", `${100 * left + 0.3}%`);
    text.textContent = room < 3 ? "" : label.length <= room ? label : `${label.slice(0, room - 1)}…`;
  }
}
