// The stream's frames, and the type bytes of the messages in them.

export enum Type {
  CreateFire = 0x01,
  FireTick = 0x02,
  FireExtinguished = 0x03,
  BlockSet = 0x04,
  Part = 0x07,
  WorldInfo = 0x08,
  ColumnSnapshot = 0x09,
  ColumnDropped = 0x0a,
  ViewReset = 0x0b,
  ColumnCheck = 0x0c,
  BoxFilled = 0x10,
  ChunkPainted = 0x11,
  SlopeSet = 0x12,
  BlocksReacted = 0x13,
  FireVeto = 0x14,
  FlamesLit = 0x15,
  FlamesPutOut = 0x16,
  Explosion = 0x17,
  FluidUpdate = 0x18,
  EntitySnapshot = 0x20,
  EntityDamaged = 0x21,
  RepairRequest = 0x30,
  EntityAck = 0x31,
  Hello = 0x40,
  Welcome = 0x41,
  Goodbye = 0x42,
  Inputs = 0x43,
  Edit = 0x44,
  EditResult = 0x45,
  Ping = 0x46,
  Pong = 0x47,
  AuditRequest = 0x48,
  AuditColumn = 0x49,
  AuditEnd = 0x4a,
  Chat = 0x4b,
  GameMessage = 0x4c,
  EntityData = 0x4d,
  PlayerState = 0x4e,
  Transfer = 0x4f,
  PlayerList = 0x50,
}

/** Types below this one are needed to stay in sync. From it on, an unknown type is skipped. */
export const FIRST_OPTIONAL_TYPE = 0x20;

export interface Message {
  type: Type;
  body: Uint8Array;
}

export const FRAME_HEADER_BYTES = 6;
const MAX_FRAME_BYTES = 16384;
const MAX_MESSAGE_BYTES = 64 << 20;
const BARE_BODY_BYTES: Partial<Record<Type, number>> = {
  [Type.CreateFire]: 12,
  [Type.FireTick]: 4,
  [Type.FireExtinguished]: 4,
  [Type.BlockSet]: 12,
};

/** Refuses what the server sent, for that reason, unless the condition holds. */
export function expect(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new Error(reason);
}

export const viewOf = (bytes: Uint8Array) =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const wireBytes = ({ type, body }: Message) =>
  body.length + (type in BARE_BODY_BYTES ? 1 : 3);

export function concat(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** A frame for a message that fits in one, as all of a client's do. */
export function frameOf(message: Message): Uint8Array {
  const frame = new Uint8Array(FRAME_HEADER_BYTES + wireBytes(message));
  viewOf(frame).setUint16(0, wireBytes(message));
  frame[FRAME_HEADER_BYTES] = message.type;
  if (!(message.type in BARE_BODY_BYTES)) {
    viewOf(frame).setUint16(FRAME_HEADER_BYTES + 1, message.body.length);
  }
  frame.set(message.body, frame.length - message.body.length);
  return frame;
}

/** Takes the stream's bytes, cut anywhere, and gives whole messages. */
export class FrameReader {
  private unread: Uint8Array = new Uint8Array();
  private frame: Uint8Array = new Uint8Array();
  private parts: Uint8Array[] = [];
  private partBytes = 0;

  feed(bytes: Uint8Array): void {
    this.unread = concat([this.unread, bytes]);
  }

  next(): Message | undefined {
    while (this.frame.length > 0 || this.openFrame()) {
      const { type, body } = this.takePiece();
      if (type !== Type.Part && this.parts.length === 0) return { type, body };
      expect(!(type in BARE_BODY_BYTES), "a bare message follows a part of another");
      this.parts.push(body);
      this.partBytes += body.length;
      expect(body.length > 0 || type !== Type.Part, "a part is empty");
      expect(this.partBytes <= MAX_MESSAGE_BYTES, "a message is over 64 MiB");
      if (type === Type.Part) continue;
      this.partBytes = 0;
      return { type, body: concat(this.parts.splice(0)) };
    }
    return undefined;
  }

  private openFrame(): boolean {
    if (this.unread.length < FRAME_HEADER_BYTES) return false;
    const end = FRAME_HEADER_BYTES + viewOf(this.unread).getUint16(0);
    expect(end > FRAME_HEADER_BYTES, "a frame is empty");
    expect(end <= MAX_FRAME_BYTES, `a frame is over ${MAX_FRAME_BYTES} bytes`);
    if (this.unread.length < end) return false;
    this.frame = this.unread.subarray(FRAME_HEADER_BYTES, end);
    this.unread = this.unread.subarray(end);
    return true;
  }

  private takePiece(): Message {
    const frame = this.frame;
    const type = frame[0] as Type;
    const bare = BARE_BODY_BYTES[type];
    const start = bare === undefined ? 3 : 1;
    expect(frame.length >= start, "a message is cut short");
    const end = start + (bare ?? viewOf(frame).getUint16(1));
    expect(frame.length >= end, "a message is cut short");
    this.frame = frame.subarray(end);
    return { type, body: frame.subarray(start, end) };
  }
}
