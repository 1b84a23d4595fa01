// Arcs are drawn here because only the browser knows where the text has wrapped.
const SVG = "http://www.w3.org/2000/svg";

function arc(from, to, origin, type, inMargin) {
  if (inMargin) {
    const x = from.left - origin.left - 2;
    const [y1, y2] = [from, to].map((box) => box.top + box.height / 2 - origin.top + 3 * (type % 3) - 3);
    const bend = x - Math.min(1.25 * x, 14 + 12 * (type % 3) + 5 * Math.sqrt(Math.abs(y2 - y1)));
    return `M${x},${y1} C${bend},${y1} ${bend},${y2} ${x},${y2}`;
  }
  const [[x1, y1], [x2, y2]] = [from, to].map((box) => [box.left + box.width / 2 - origin.left, box.top - origin.top]);
  const rise = Math.min(24, 8 + Math.abs(x2 - x1) / 14);
  const leaves = y2 > y1 + 4 ? [y1 + from.height, y1 + from.height + rise] : [y1, y1 - rise];
  return `M${x1},${leaves[0]} C${x1},${leaves[1]} ${x2},${y2 - rise} ${x2},${y2}`;
}

function draw(graph) {
  const origin = graph.getBoundingClientRect();
  const boxes = new Map([...graph.querySelectorAll("[data-node]")].map((n) => [n.dataset.node, n.getClientRects()[0]]));
  const paths = [];
  for (const toggle of graph.closest("section").querySelectorAll("input[data-edges]:checked")) {
    const type = Number(toggle.dataset.type);
    for (const ends of JSON.parse(toggle.dataset.edges)) {
      const [from, to] = ends.map((node) => boxes.get(String(node)));
      if (!from || !to) continue;
      const path = document.createElementNS(SVG, "path");
      path.setAttribute("d", arc(from, to, origin, type, graph.classList.contains("sentences")));
      path.setAttribute("style", toggle.dataset.stroke);
      paths.push(path);
    }
  }
  graph.querySelector("svg").replaceChildren(...paths);
}

const resizing = new ResizeObserver((entries) => entries.forEach((entry) => draw(entry.target)));
for (const graph of document.querySelectorAll(".graph")) {
  resizing.observe(graph);
  graph.closest("section").addEventListener("change", () => draw(graph));
  draw(graph);
}
