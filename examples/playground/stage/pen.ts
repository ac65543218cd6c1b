import type { Vec } from "truearc";
import { BOARD, type Shape } from "./engine.ts";
import { clamp } from "./geometry.ts";

export const COLOURS = {
  ball: "#ffc247",
  path: "#e6f0ff",
  apex: "#ff4d5e",
  good: "#4be3ac",
  other: "#b79bff",
  faint: "#ffffff38",
  muted: "#9dadd4",
  scenery: "#5a6f9e",
  ground: "#1f5a55",
  wood: "#c98a55",
  ink: "#0d1530",
};

const TURN = 2 * Math.PI;
const WIND_STREAKS = 26;

/** The opacity of dots that are in doubt. */
const DOUBTED = 0.35;

/** Draws on the board, in board pixels, whatever the canvas's size and pixel density. */
export class Pen {
  private readonly context: CanvasRenderingContext2D;
  /** Text and dots grow by this factor on a small screen, so that they stay legible. */
  private boost = 1;

  constructor(private readonly canvas: HTMLCanvasElement) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("This browser has no 2D canvas.");
    this.context = context;
  }

  /** Starts a frame. */
  clear(): void {
    const { canvas, context } = this;
    const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
    const scale = width / BOARD.width;
    if (canvas.width !== width) {
      canvas.width = width;
      canvas.height = Math.round(BOARD.height * scale);
    }
    this.boost = clamp((0.7 * BOARD.width) / canvas.clientWidth, 1, 2);
    context.setTransform(scale, 0, 0, scale, 0, 0);
    context.clearRect(0, 0, BOARD.width, BOARD.height + 1);
    context.lineCap = context.lineJoin = "round";
  }

  /** Streaks that drift with a wind of this many m/s². */
  wind(strength: number, time: number): void {
    for (let i = 0; strength && i < WIND_STREAKS; i++) {
      const travelled = i * 347 + time * strength * (45 + 9 * (i % 4));
      const x = ((travelled % BOARD.width) + BOARD.width) % BOARD.width;
      const y = 20 + ((i * 131) % 500);
      this.line(
        [
          { x, y },
          { x: x - 12 * strength, y },
        ],
        "#ffffff1f",
      );
    }
  }

  body(shape: Shape, at: Vec, turn: number, colour: string, detailed = false): void {
    this.placed(at, turn, () => {
      const { context } = this;
      context.beginPath();
      if ("radius" in shape) context.arc(0, 0, shape.radius, 0, TURN);
      else context.roundRect(-shape.width / 2, -shape.height / 2, shape.width, shape.height, 3);
      context.fillStyle = colour;
      context.fill();
      if (!detailed) return;
      context.lineWidth = 1.5;
      context.strokeStyle = "#0d153099";
      context.stroke();
      // A spot shows a ball's spin.
      if ("radius" in shape) this.disc({ x: shape.radius / 2, y: 0 }, shape.radius / 5, "#0004");
    });
  }

  /** Runs `draw` with the origin at a point and the axes turned. */
  placed(at: Vec, turn: number, draw: () => void): void {
    this.context.save();
    this.context.translate(at.x, at.y);
    this.context.rotate(turn);
    draw();
    this.context.restore();
  }

  /** A predicted path. All but the first `exact` dots are fainter. */
  dots(points: Vec[], colour = COLOURS.path, exact = Infinity): void {
    const { context } = this;
    const radius = 2.4 * Math.sqrt(this.boost);
    context.fillStyle = colour;
    for (const [i, { x, y }] of points.entries()) {
      if (i === exact) context.globalAlpha = DOUBTED;
      context.beginPath();
      context.arc(x, y, radius, 0, TURN);
      context.fill();
    }
    context.globalAlpha = 1;
  }

  line(points: Vec[], colour: string, width = 2, dashes: number[] = []): void {
    const { context } = this;
    context.beginPath();
    for (const { x, y } of points) context.lineTo(x, y);
    context.lineWidth = width;
    context.strokeStyle = colour;
    context.setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  fill(corners: Vec[], colour: string): void {
    const { context } = this;
    context.beginPath();
    for (const { x, y } of corners) context.lineTo(x, y);
    context.fillStyle = colour;
    context.fill();
  }

  disc(at: Vec, radius: number, colour: string): void {
    this.body({ radius }, at, 0, colour);
  }

  ring(at: Vec, radius: number, colour: string, width = 2.5): void {
    const { context } = this;
    context.beginPath();
    context.arc(at.x, at.y, radius, 0, TURN);
    context.lineWidth = width;
    context.strokeStyle = colour;
    context.stroke();
  }

  /** The red mark on a path's highest point. */
  apex(at: Vec): void {
    this.disc(at, 6 * Math.sqrt(this.boost), COLOURS.apex);
    if (at.y > 0) this.label("apex", { x: at.x, y: at.y + 20 * this.boost }, COLOURS.apex);
  }

  /** Centred text, moved as far as it takes to stay on the board. */
  label(text: string, at: Vec, colour = COLOURS.path): void {
    const { context } = this;
    const size = 16 * this.boost;
    context.font = `600 ${size}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    const margin = context.measureText(text).width / 2 + 10;
    const x = clamp(at.x, margin, BOARD.width - margin);
    const y = clamp(at.y, size, BOARD.height - size);
    context.lineWidth = 4;
    context.strokeStyle = "#0d1530b0";
    context.strokeText(text, x, y);
    context.fillStyle = colour;
    context.fillText(text, x, y);
  }
}
