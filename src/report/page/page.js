// Draws the figures that include/levykit/report/figure.hpp describes.
"use strict";

const DAY = 86400;
const finite = (value) => (typeof value === "number" ? value : NaN);

function numberText(value, axis) {
  const shown = axis.percent ? 100 * value : value;
  const size = Math.abs(shown);
  const text =
    size !== 0 && (size < 1e-4 || size >= 1e7)
      ? Number(shown.toPrecision(4)).toExponential().replace("e+", "e")
      : shown.toLocaleString("en", { maximumSignificantDigits: 7 });
  return text.replace("-", "\u2212") + (axis.percent ? "%" : "");
}

const isoText = (seconds) => new Date(1000 * seconds).toISOString().slice(0, 19).replace("T", " ");

// Whole years, months, days or hours, whichever gives no more than `most` ticks.
function timeTicks(low, high, most) {
  const ticks = [];
  const least = (high - low) / most;
  if (least > 14 * DAY) {
    const months = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24000].find((m) => m * 30.4 * DAY >= least);
    for (let month = months * Math.floor((12 * new Date(1000 * low).getUTCFullYear()) / months); ; month += months) {
      const value = new Date(0).setUTCFullYear(0, month, 1) / 1000;
      if (!(value <= high)) return ticks;
      if (value >= low) ticks.push({ value, text: isoText(value).slice(0, months < 12 ? 7 : 4) });
    }
  }
  const step = [1, 5, 15, 60, 300, 900, 3600, 10800, 21600, 43200, DAY, 2 * DAY, 7 * DAY, 14 * DAY].find((s) => s >= least);
  for (let value = step * Math.ceil(low / step); value <= high; value += step) {
    const [date, clock] = isoText(value).split(" ");
    const showsDate = step >= DAY || value % DAY === 0;
    ticks.push({ value, text: showsDate ? date : clock.slice(0, step < 60 ? 8 : 5) });
  }
  return ticks;
}

function logTicks(low, high, most) {
  const decades = Math.log10(high / low);
  const digits = 9 * decades <= most + 2 ? [1, 2, 3, 4, 5, 6, 7, 8, 9] : 3 * decades <= most + 1 ? [1, 2, 5] : [1];
  const stride = Math.max(1, Math.ceil(decades / most));
  const ticks = [];
  for (let power = stride * Math.floor(Math.log10(low) / stride); power <= Math.log10(high); power += stride)
    for (const digit of digits) ticks.push(Number(`${digit}e${power}`));
  const inside = ticks.filter((value) => value >= low && value <= high);
  return (inside.length > 1 ? inside : [low, high].map((end) => Number(end.toPrecision(3)))).map((value) => ({ value }));
}

function scaleOf(axis, isAcross) {
  const named = axis.categories.length > 0;
  return {
    type: axis.scale === "log" ? "logarithmic" : "linear",
    min: named ? -0.6 : axis.limits[0],
    max: named ? axis.categories.length - 0.4 : axis.limits[1],
    reverse: named,
    title: { display: axis.label !== "", text: axis.label },
    grid: { color: "#eceff3", drawBorder: false, drawTicks: false, display: !named },
    afterBuildTicks(scale) {
      const room = isAcross ? scale.chart.width / (axis.scale === "time" && scale.max - scale.min < 1000 * DAY ? 110 : 65) : scale.chart.height / 42;
      const most = Math.max(3, Math.floor(room));
      if (named) scale.ticks = axis.categories.map((text, value) => ({ value, text }));
      else if (axis.scale === "time") scale.ticks = timeTicks(scale.min, scale.max, most);
      else if (axis.scale === "log") scale.ticks = logTicks(scale.min, scale.max, most);
    },
    // Figures that lie one above the other keep their time axes in line.
    afterFit(scale) {
      if (!isAcross) scale.width = Math.max(scale.width, 72);
    },
    ticks: {
      padding: 6,
      maxRotation: 0,
      maxTicksLimit: 8,
      includeBounds: false,
      autoSkip: axis.scale === "linear" && !named,
      callback: (value, index, ticks) => ticks[index].text ?? numberText(value, axis),
    },
  };
}

function datasetsOf(curve, figure) {
  const usable = (value, axis) => (axis.scale === "log" && !(value > 0) ? NaN : finite(value));
  const points = (ys) => curve.x.map((x, i) => ({ x: usable(x, figure.x), y: usable(ys[i], figure.y) }));
  const base = { label: curve.label, borderColor: curve.colour, backgroundColor: curve.colour, pointRadius: 0, showLine: true };
  const data = points(curve.y);
  const isDense = curve.x.length > 300;
  switch (curve.style) {
    case "points":
      return [{ ...base, data, showLine: false, pointRadius: curve.x.length > 150 ? 1.8 : 3, borderWidth: 0 }];
    case "ring":
      return [{ ...base, data, showLine: false, pointRadius: 7, borderWidth: 1.5, backgroundColor: "transparent" }];
    case "band": {
      const edge = { ...base, borderWidth: 0, pointHitRadius: 0, backgroundColor: curve.colour + "30" };
      return [{ ...edge, data }, { ...edge, data: points(curve.upper), fill: "+1" }];
    }
    case "bars":
      return [{ ...base, borderWidth: 22, data: data.flatMap((end) => [{ x: 0, y: end.y }, end, { x: NaN, y: NaN }]) }];
    case "shade":
      return [];
    default:
      return [{ ...base, data, borderWidth: isDense ? 1 : 2, borderJoinStyle: "round", borderDash: curve.style === "dashed" ? [5, 4] : [] }];
  }
}

function shading(figure) {
  return {
    id: "shading",
    beforeDatasetsDraw({ ctx, chartArea: area, scales: { x } }) {
      for (const curve of figure.curves.filter((one) => one.style === "shade")) {
        const [left, right] = curve.x.map((end) => x.getPixelForValue(Math.min(x.max, Math.max(x.min, end))));
        ctx.fillStyle = curve.colour + "1c";
        ctx.fillRect(left, area.top, right - left, area.height);
      }
    },
  };
}

function draw(canvas, figure) {
  const text = (value, axis) =>
    axis.scale === "time" ? isoText(value) : (axis.categories[value] ?? numberText(Number(value.toPrecision(4)), axis));
  const label = ({ dataset, parsed }) => `${dataset.label} ${text(parsed.x, figure.x)}, ${text(parsed.y, figure.y)}`;
  new Chart(canvas, {
    type: "scatter",
    // Chart.js puts the first dataset on top.
    data: { datasets: figure.curves.flatMap((curve) => datasetsOf(curve, figure)).reverse() },
    plugins: [shading(figure)],
    options: {
      animation: false,
      maintainAspectRatio: false,
      devicePixelRatio: Math.max(2, window.devicePixelRatio),
      interaction: { mode: "nearest", intersect: false },
      scales: { x: scaleOf(figure.x, true), y: scaleOf(figure.y, false) },
      plugins: { legend: { display: false }, tooltip: { displayColors: false, filter: (_, i) => i === 0, callbacks: { label } } },
    },
  });
  canvas.dataset.drawn = "yes";
}

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.color = "#5b6675";
const figures = JSON.parse(document.getElementById("figures").textContent);
document.querySelectorAll("canvas").forEach((canvas, i) => draw(canvas, figures[i]));
