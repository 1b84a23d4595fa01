// Arcs are drawn here because only the browser knows where the text has wrapped.
const SVG = "http://www.w3.org/2000/svg";
// A cubic curve reaches three quarters of the way to its control points.
const CONTROL_REACH = 4 / 3;
const STYLE_SPACING = 3; // pixels between arcs of different types that share their ends

// From one sentence to another, through the margin. Longer arcs swing wider, and none leaves the margin.
function marginArc(from, to, frame, style, isOnRight) {
  const x = isOnRight ? from.right - frame.left + 2 : from.left - frame.left - 2;
  const margin = isOnRight ? frame.width - x : x;
  const middle = (box) => box.top + box.height / 2 - frame.top + STYLE_SPACING * (style - 1);
  const [y1, y2] = [middle(from), middle(to)];
  const share = 0.2 + 0.12 * style + 0.65 * Math.sqrt(Math.abs(y2 - y1) / frame.height);
  const swing = CONTROL_REACH * margin * Math.min(share, 1 - 0.06 * (3 - style));
  const bend = isOnRight ? x + swing : x - swing;
  return `M${x},${y1} C${bend},${y1} ${bend},${y2} ${x},${y2}`;
}

// From one word to another, through the space between the lines.
function wordArc(from, to, frame) {
  const centre = (box) => box.left + box.width / 2 - frame.left;
  const [x1, x2] = [centre(from), centre(to)];
  const y2 = to.top - frame.top;
  const rise = Math.min(24, 8 + Math.abs(x2 - x1) / 14);
  const goesDown = to.top > from.top + 4;
  const y1 = (goesDown ? from.bottom : from.top) - frame.top;
  return `M${x1},${y1} C${x1},${goesDown ? y1 + rise : y1 - rise} ${x2},${y2 - rise} ${x2},${y2}`;
}

function drawArcs(graph) {
  const frame = graph.getBoundingClientRect();
  const nodes = new Map();
  for (const node of graph.querySelectorAll("[data-node]")) {
    nodes.set(Number(node.dataset.node), { box: node.getClientRects()[0], isCited: node.matches(".cited") });
  }
  const paths = document.createDocumentFragment();
  for (const checkbox of graph.closest("section").querySelectorAll("input[data-edges]:checked")) {
    const style = Number(checkbox.dataset.style);
    const isMinor = "minor" in checkbox.dataset;
    for (const ends of JSON.parse(checkbox.dataset.edges)) {
      const [from, to] = ends.map((number) => nodes.get(number));
      if (!from?.box || !to?.box) continue; // The section is hidden.
      const path = document.createElementNS(SVG, "path");
      const curve = graph.matches(".sentences") ? marginArc : wordArc;
      path.setAttribute("d", curve(from.box, to.box, frame, style, isMinor));
      path.classList.add(`edge-${style}`);
      path.classList.toggle("between-cited", from.isCited && to.isCited && !isMinor);
      paths.append(path);
    }
  }
  graph.querySelector("svg").replaceChildren(paths);
}

// A click on a timeline or on one of its changes finds that sentence in the story.
function showSentence(story, index) {
  const text = story.querySelector(".story-text");
  const sentence = text.children[index];
  text.querySelector(".selected")?.classList.remove("selected");
  sentence.classList.add("selected");
  text.scrollTop = sentence.offsetTop - text.clientHeight / 3;
  text.scrollIntoView({ block: "nearest" });
}

const resizing = new ResizeObserver((entries) => entries.forEach((entry) => drawArcs(entry.target)));
for (const graph of document.querySelectorAll(".graph")) {
  resizing.observe(graph);
  graph.closest("section").addEventListener("change", () => drawArcs(graph));
  drawArcs(graph);
}
document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-sentence]");
  if (target) showSentence(target.closest(".story"), Number(target.dataset.sentence));
});
