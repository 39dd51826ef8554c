// The speed profile of a route under a train, and the bridges that hold it down.

/** Between two corners, the square of the speed is linear. */
function profileCurve(corners) {
  const parts = corners.length < 600 ? 8 : 1;
  const drawn = corners.length ? [{ x: corners[0], y: corners[1] }] : [];
  for (let i = 2; i < corners.length; i += 2) {
    const [x0, v0, x1, v1] = corners.slice(i - 2, i + 2);
    for (let part = 1; part <= parts; part++)
      drawn.push({ x: x0 + (x1 - x0) * part / parts, y: Math.sqrt(v0 ** 2 + (v1 ** 2 - v0 ** 2) * part / parts) });
  }
  return drawn;
}

function drawRoute(route, train) {
  const { minutes, barring, holding, bottlenecks, points: corners } =
    block(`route-${data.routes.findIndex(([name, under]) => name === route && under === train)}`);
  const column = data.trains.indexOf(train);
  const speedOf = (bridge) => (column < 0 ? bridge.permitted : bridge.speeds[column] ?? (train.startsWith("HSLM") ? bridge.permitted : 0));
  const placed = bridges.filter((bridge) => bridge.route === route && bridge.km !== null);
  const run = profileCurve(corners);
  const top = largest(run.map(({ y }) => y));
  const marks = (some, colour, label, more) => curve(some.map((bridge) => ({ x: bridge.km, y: speedOf(bridge) ?? 0, bridge })), colour,
    { showLine: false, pointRadius: placed.length > 500 ? 1.2 : 3.5, clip: false, label, ...more });
  clear("route-chart");
  draw("route-chart", "The speed profile", [WIDTH, 320], [
    marks(placed.filter((bridge) => !speedOf(bridge)), RED, "no speed is shown", { pointStyle: "triangle", pointRadius: 5 }),
    curve(run, BLUE, { label: "the train", borderWidth: run.length > 600 ? 1 : 2, pointHitRadius: 0 }),
    marks(placed.filter((bridge) => speedOf(bridge) && speedOf(bridge) < Math.min(top, bridge.lineSpeed)), "#e08214", "restricting bridges"),
  ].filter((set) => set.data.length), {
    onClick: (_, [hit], chart) => {
      const bridge = hit && chart.data.datasets[hit.datasetIndex].data[hit.index].bridge;
      if (bridge) openBridge(bridge, true);
    },
    plugins: { legend: { display: true, position: "bottom", labels: { usePointStyle: true, boxHeight: 7 } },
               tooltip: { callbacks: { label: ({ raw }) => `${raw.bridge?.name ?? `km ${raw.x.toFixed(1)}`}: ${Math.round(raw.y)} km/h` } } },
    scales: { x: axis("chainage, km", { min: run[0]?.x, max: run.at(-1)?.x, ticks: { includeBounds: false } }),
              y: axis("speed, km/h", { min: 0, grace: "4%" }) } });

  const plural = (count) => `${count.toLocaleString("en-GB")} bridge${count === 1 ? "" : "s"}`;
  clear("bottlenecks").append(element("p", {},
    element("span", { className: "failed" }, barring ? `No speed is shown for ${plural(barring)}, which the profile leaves out. ` : ""),
    holding ? `The train loses ${minutes.toFixed(1)} minutes at ${plural(holding)}.` : `No ${barring ? "other " : ""}bridge holds the train back.`));
  if (!bottlenecks.length) return;
  document.getElementById("bottlenecks").append(
    table("design", ["Bridge", "Chainage, km", "Permitted, km/h", "Curing it wins, min", "Alone it would cost, min"],
      bottlenecks.map(([row, speed, won, alone]) => [
        cell(linkTo(bridges[row]), "name"), cell(String(bridges[row].km ?? "not known"), "number"),
        cell(speedText(speed || speedOf(bridges[row])), "number"),
        ...[won, alone].map((time) => cell(speed ? time.toFixed(2) : "", "number"))])));
}

function showRoutes() {
  const [routes, trains] = [0, 1].map((i) => [...new Set(data.routes.map((names) => names[i]))]);
  const redraw = () => drawRoute(routes[route.selectedIndex], trains[train.selectedIndex]);
  const route = choice("Route", routes.map((name) => name || "the line"), redraw);
  const train = choice("Train", trains, redraw);
  train.selectedIndex = Math.max(0, trains.indexOf(data.newTrain));
  document.getElementById("route").append(element("div", { className: "controls" }, route, train), element("div", { id: "route-chart" }));
  redraw();
}
