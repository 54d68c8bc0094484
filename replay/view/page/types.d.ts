// What verdicts.c and page_model.c write into the page, and the names that modules share.

interface VerdictsData {
  notes: (string | null)[];
  counts: { verdict: string; code: number; count: number }[];
  traces: TraceData[];
}

/** A trace that was only viewed has no verdict, nor what follows it. */
interface TraceData {
  place: number;
  path: string;
  game: string | null;
  frames: number;
  verdict?: string;
  code?: number;
  group?: string;
  headline?: string;
  details?: string;
  violations?: { rule: string; frame: number | null }[];
  first?: { frame: number; field: string | null; text: string };
}

interface ReplayData {
  frames_per_second: number;
  compared: boolean;
  notes: string[];
  runs: { label: string; lean: boolean; frame_count: number; channels: ChannelData[] }[];
  /** The frame of the first difference; and the one to open at, which may be a violation's. */
  focus: number;
  opening: number;
  first_frame: number;
  last_frame: number;
  window_cut: boolean;
  stride: number;
  /** The command that wrote it, up to the name of the page. */
  command: string;
  gaps: GapData[];
  blocks: string[];
}

/** The furthest that a field's values were apart. */
interface GapData {
  field: string;
  row_name: string | null;
  frame: number;
  size: number | string;
  unit: string | null;
}

/** How far a row is from its twin in one frame, by the field of that role if it has one. */
interface RowGap {
  key: string;
  size: number;
  role?: string;
  text: string;
}

/** Where an entry's rows and their blob begin, among the decoded bytes. */
interface SeriesEntry {
  start: number;
  count: number;
  blob: number;
}

/** What screen.c sends with each frame. Only a run's first has `run`. */
interface LiveStatus {
  trace: string;
  last_frame: number;
  playing: boolean;
  speed: number;
  pilot_drives: boolean;
  end: string | null;
  message: string | null;
  run?: LiveRun;
}

/** One that can only be watched has no bindings. */
interface LiveRun {
  game: string;
  frames_per_second: number;
  has_pilot: boolean;
  bindings?: Binding[];
  channels: LayoutData[];
}

interface Binding {
  key: string | null;
  channel: string;
  field: string;
  index: number;
  value: number;
}

interface LayoutData {
  name: string;
  kind: "input" | "output" | "proposal" | "override";
  held: boolean;
  max_rows: number;
  forecasts?: string;
  fields: FieldData[];
  widths: number[];
}

interface ChannelData extends LayoutData {
  state: boolean;
  events: RangesData;
  differences: RangesData;
  by_digest: boolean;
}

interface FieldData {
  name: string;
  type: string;
  count: number;
  role?: string;
  unit?: string;
  scale?: number;
  labels?: string[];
}

/** `ends` has the first and the last frame of each range in turn. */
interface RangesData {
  frames: number;
  bridged: number;
  ends: number[];
}

interface Field extends FieldData {
  width: number;
  offset: number;
  /** Of its first value, among a row's marks. */
  bit: number;
}

/** The key is as a path has it between its brackets. */
interface RowAddress {
  channel: string;
  key: string;
}

interface ValueAddress extends RowAddress {
  field: string;
  index: number;
}

/** x, y, z; in a flat scene z is 0. */
type Point = number[];

interface Box {
  min: Point;
  max: Point;
}

/** What the roles of a row say about it. */
interface Shape {
  key: string;
  /** The value of the first labeled field, and its label. */
  kind: number;
  kindName: string;
  center: Point;
  hasPosition: boolean;
  box: Box | null;
  /** An angle in radians, or a quaternion. */
  rotation: number[] | null;
  parent: string | null;
  ahead: number;
}

/** Triangles and segments as runs of 9 or 6 numbers, with the kind of each. */
interface Mesh {
  corners: number;
  numbers: Float64Array;
  kinds: Uint16Array;
}

type Child = Node | string | null | false | undefined;
type Attributes = Record<string, string | number | boolean | null | undefined>;
