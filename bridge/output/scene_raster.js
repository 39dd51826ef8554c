// A z-buffer for triangles and lines. It needs no GPU, so every browser and printer shows the same.

/** Points are [x, y, depth] in pixels. A colour is a pixel's four bytes as one number. */
class Raster {
  static SHADES = 32;

  static colour(hex) {
    const [red, green, blue] = [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16));
    return 255 << 24 | blue << 16 | green << 8 | red;
  }

  static mix(from, to, share) {
    const weight = 256 * share | 0;
    const part = (mask) => ((from & mask) * (256 - weight) + (to & mask) * weight) >>> 8 & mask;
    return 255 << 24 | part(0xff00ff) | part(0xff00);
  }

  /** The colours of 256 levels, and then the same in each darker shade. */
  static palette(colourOf) {
    const [shadow, levels] = [Raster.colour(INK), Array.from({ length: 256 }, (_, level) => colourOf(level))];
    return Int32Array.from({ length: 256 * Raster.SHADES },
                           (_, i) => Raster.mix(levels[i & 255], shadow, 0.42 * (i >> 8) / Raster.SHADES));
  }

  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.image = new ImageData(width, height);
    this.pixels = new Int32Array(this.image.data.buffer);
    this.depths = new Float32Array(width * height);
  }

  clear() {
    this.pixels.fill(-1);
    this.depths.fill(Infinity);
  }

  /** Between the vertices a, b and c. Their `levels` pick from `palette`, and a level of 0 is none. */
  triangle(screen, a, b, c, levels, palette) {
    const { width, height, pixels, depths } = this;
    if (screen[3 * b + 1] < screen[3 * a + 1]) { const lower = a; a = b; b = lower; }
    if (screen[3 * c + 1] < screen[3 * b + 1]) { const lower = b; b = c; c = lower; }
    if (screen[3 * b + 1] < screen[3 * a + 1]) { const lower = a; a = b; b = lower; }
    const x0 = screen[3 * a], y0 = screen[3 * a + 1], z0 = screen[3 * a + 2];
    const x1 = screen[3 * b] - x0, y1 = screen[3 * b + 1] - y0, z1 = screen[3 * b + 2] - z0;
    const x2 = screen[3 * c] - x0, y2 = screen[3 * c + 1] - y0, z2 = screen[3 * c + 2] - z0;
    const area = x1 * y2 - x2 * y1;
    if (Math.abs(area) < 1e-6) return;
    const known = levels[a] && levels[b] && levels[c] ? 1 : 0;
    const v0 = known * levels[a], v1 = known * levels[b] - v0, v2 = known * levels[c] - v0;
    const zx = (z1 * y2 - z2 * y1) / area, zy = (z2 * x1 - z1 * x2) / area;
    const vx = (v1 * y2 - v2 * y1) / area, vy = (v2 * x1 - v1 * x2) / area;
    // The normal is (zx, zy, -1). The lamp is above the viewer and to the left.
    const light = Math.abs(0.65 - 0.25 * zx - 0.72 * zy) / Math.sqrt(1 + zx * zx + zy * zy);
    const shade = 256 * Math.floor((Raster.SHADES - 1) * Math.max(0, 1 - light / 0.65));
    // Faces are set back by their slope, so that lines on them show whole.
    const back = z0 + 1 + Math.min(1.5 * (Math.abs(zx) + Math.abs(zy)), 12);
    const lastRow = Math.min(height, Math.ceil(y0 + y2));
    for (let row = Math.max(0, Math.ceil(y0)); row < lastRow; ++row) {
      const y = row - y0;
      const long = x2 * y / y2, bent = y < y1 ? x1 * y / y1 : x1 + (x2 - x1) * (y - y1) / (y2 - y1 || 1);
      const first = Math.max(0, Math.ceil(x0 + Math.min(long, bent)));
      const end = Math.min(width, Math.ceil(x0 + Math.max(long, bent)));
      if (first >= end) continue;
      let z = back + zx * (first - x0) + zy * y, level = v0 + 0.5 + vx * (first - x0) + vy * y;
      for (let i = row * width + first | 0, stop = row * width + end | 0; i < stop; ++i, z += zx, level += vx) {
        if (z >= depths[i]) continue;
        depths[i] = z;
        pixels[i] = palette[shade | level & 255];
      }
    }
  }

  dot([x, y, depth], colour, radius, lift) {
    const { width, height, pixels, depths } = this;
    for (let row = Math.max(0, Math.ceil(y - radius)); row <= Math.min(height - 1, y + radius); ++row) {
      const half = Math.sqrt(radius ** 2 - (row - y) ** 2);
      for (let column = Math.max(0, Math.ceil(x - half)); column <= Math.min(width - 1, x + half); ++column) {
        const i = row * width + column;
        if (depth - lift <= depths[i]) [pixels[i], depths[i]] = [colour, depth - lift];
      }
    }
  }

  /**
   * A pen has a `colour` and a `width`. It may have an `opacity`, a `ghost` (its opacity where it is
   * hidden) and a `lift` towards the viewer. `colourAt` gives the colour at a share of the length.
   * A line that is seen from its end is a dot.
   */
  line(from, to, { colour, width, opacity = 1, ghost = 0, lift = 0 }, colourAt) {
    const { pixels, depths } = this;
    const main = Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1]) ? 0 : 1, side = 1 - main;
    const [length, breadth] = main ? [this.height, this.width] : [this.width, this.height];
    const [stride, sideStride] = main ? [this.width, 1] : [1, this.width];
    const run = to[main] - from[main], rise = to[side] - from[side];
    if (Math.abs(run) < 1e-3) {
      this.dot(from, colourAt ? colourAt(0) : colour, opacity * width / 2, lift);
      return;
    }
    const half = width / 2 * Math.sqrt(1 + (rise / run) ** 2);
    const last = Math.min(length - 1, Math.floor(Math.max(from[main], to[main])));
    for (let step = Math.max(0, Math.ceil(Math.min(from[main], to[main]))); step <= last; ++step) {
      const share = (step - from[main]) / run;
      const middle = from[side] + share * rise, z = from[2] + share * (to[2] - from[2]) - lift;
      const own = colourAt ? colourAt(share) : colour;
      const end = Math.min(breadth - 1, Math.round(middle + half));
      for (let across = Math.max(0, Math.round(middle - half)); across <= end; ++across) {
        const i = step * stride + across * sideStride;
        const cover = Math.min(1, half + 0.5 - Math.abs(across - middle), width);
        const weight = cover * (z <= depths[i] + 1 ? opacity : ghost);
        if (weight > 0) pixels[i] = Raster.mix(pixels[i], own, weight);
        if (weight > 0.7 && z < depths[i]) depths[i] = z;
      }
    }
  }
}
