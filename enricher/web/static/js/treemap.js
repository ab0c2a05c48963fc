// Share a rectangle among items by their counts, in tiles that are as nearly square as rows allow (a squarified treemap).

const sum = (items) => items.reduce((total, { count }) => total + count, 0);

/** The worst ratio of a tile's sides, if `row` lay along a side of this length, with this area for each count. */
function elongation(row, side, unit) {
  const thickness = (sum(row) * unit) / side;
  return Math.max(...row.flatMap(({ count }) => [(count * unit) / thickness ** 2, thickness ** 2 / (count * unit)]));
}

/** `items` come largest first. Each gains `x`, `y`, `width` and `height`. */
export function tiles(items, { x = 0, y = 0, width, height }) {
  if (!items.length) return [];
  const [side, unit] = [Math.min(width, height), (width * height) / sum(items)];
  let length = 1;
  while (length < items.length && elongation(items.slice(0, length + 1), side, unit) <= elongation(items.slice(0, length), side, unit)) length++;
  const row = items.slice(0, length);
  const thickness = (sum(row) * unit) / side;
  const isColumn = width >= height;
  const placed = row.map((item, place) => {
    const [start, extent] = [sum(row.slice(0, place)), item.count].map((count) => (count * unit) / thickness);
    return { ...item, ...(isColumn ? { x, y: y + start, width: thickness, height: extent } : { x: x + start, y, width: extent, height: thickness }) };
  });
  const rest = isColumn ? { x: x + thickness, y, width: width - thickness, height } : { x, y: y + thickness, width, height: height - thickness };
  return [...placed, ...tiles(items.slice(length), rest)];
}
