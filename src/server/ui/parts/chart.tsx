import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import UPlot from 'uplot';
import { formatBrief, formatClock, formatRate, type Tone } from '../format.ts';
import { useShared } from '../state/shared.ts';
import { theme } from '../state/theme.ts';

const HEIGHT = 168;
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 21_600, 86_400, 2_592_000].map((seconds) => 1000 * seconds);

export interface Series {
  label: string;
  tone: Tone;
  values: number[];
}

interface ChartProps {
  title: string;
  times: number[];
  series: Series[];
  /** Bars, each series on top of the one before. Otherwise an area. */
  stacked?: boolean;
}

const colour = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** With room for the whole of the first and last bar, and with some width even for a single moment. */
function timeRange(first: number | null, last: number | null, bars: number): UPlot.Range.MinMax {
  if (first === null || last === null) return [null, null];
  const margin = first === last ? 1000 : bars > 1 ? (last - first) / (2 * (bars - 1)) : 0;
  return [first - margin, last + margin];
}

function optionsFor({ series, stacked }: ChartProps, onPoint: (index: number | null) => void): Omit<UPlot.Options, 'width'> {
  const axis = { stroke: colour('faint'), font: `11px ${getComputedStyle(document.body).fontFamily}`, ticks: { show: false } };
  const drawn = series.map(({ tone }): UPlot.Series => {
    const [solid, points] = [colour(tone), { show: false }];
    if (stacked) return { fill: solid, width: 0, points, paths: UPlot.paths.bars?.({ size: [0.75, 24] }) };
    return { stroke: solid, fill: `${solid}22`, width: 2, points };
  });
  return {
    height: HEIGHT,
    ms: 1,
    padding: [10, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: {
      x: { range: (plot, first, last) => timeRange(first, last, stacked ? plot.data[0].length : 0) },
      y: { range: (_plot, _least, most) => [0, Math.max(1, most ?? 0) * 1.1] },
    },
    axes: [
      { ...axis, size: 28, space: 90, grid: { show: false }, values: (_plot, times) => times.map(formatClock), incrs: CLOCK_STEPS },
      { ...axis, size: 44, space: 32, grid: { stroke: colour('line'), width: 1 }, values: (_plot, values) => values.map(formatBrief) },
    ],
    series: [{}, ...drawn.reverse()],
    hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx ?? null)] },
  };
}

/** A stack is drawn as running sums, the tallest first. */
function dataOf({ times, series }: ChartProps): UPlot.AlignedData {
  const sums = series.map((_, top) => times.map((_, i) => series.slice(0, top + 1).reduce((sum, { values }) => sum + values[i], 0)));
  return [times, ...sums.reverse()];
}

export function Chart(props: ChartProps): VNode {
  const { title, times, series } = props;
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const [point, setPoint] = useState<number | null>(null);
  const colours = useShared(theme);

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const made = new UPlot({ ...optionsFor(props, setPoint), width: element.clientWidth }, dataOf(props), element);
    const observer = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
    observer.observe(element);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [colours]);
  useLayoutEffect(() => plot.current?.setData(dataOf(props)), [times]);

  const pointed = point !== null && point < times.length ? point : null;
  return (
    <section class="card chart">
      <header>
        <h2>{title}</h2>
        <span class="legend">
          {pointed !== null && series.length === 1 && <time>{formatClock(times[pointed])}</time>}
          {series.map(({ label, tone, values }) => (
            <span key={label} class={tone}>
              <i class="dot" />
              {label} {pointed !== null && <b>{formatRate(values[pointed])}</b>}
            </span>
          ))}
        </span>
      </header>
      <div ref={frame} class="plot" role="img" aria-label={`Chart: ${title}`} />
    </section>
  );
}
