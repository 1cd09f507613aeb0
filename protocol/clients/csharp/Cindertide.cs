// cindertide.h for C#, in Unity, Godot or .NET. That header says what each call does.
// Every struct is blittable, so arrays are pinned and not copied.
using System;
using System.Runtime.InteropServices;

namespace Cindertide {

public enum State { Connecting, Playing, Reconnecting, Closed }
public enum EditAction { Dig, Build, Pour, Ignite }
public enum EventType {
  StateChanged = 1, ChunkChanged, ColumnArrived, ColumnLeft, FireStarted, FireSpread, FireEnded,
  Reacted, Exploded, Damaged, EditAnswered, Chat, Message
}
[Flags] public enum OptionFlags : ulong { Tls = 1, AllowPlaintext = 2, NoUdp = 4, NoResume = 8 }
[Flags] public enum Buttons : uint { None = 0, Jump = 1 }

// Text that the client owns. Copy it with ToString before the next update.
public struct Text {
  public IntPtr Pointer;
  public override string ToString() => Marshal.PtrToStringUTF8(Pointer);
}

public struct Block { public int X, Y, Z; }
public struct Vec3 { public double X, Y, Z; }

public struct Options {
  [MarshalAs(UnmanagedType.LPUTF8Str)] public string Name, Credential, GuestKey, CaFile;
  public OptionFlags Flags;
}

public struct Status {
  public State State;
  public uint Player, UsesUdp, EditsPerSecond;
  public double Reach, RoundTripSeconds, ServerTick;
  public ulong Repairs;
  public Text Name, Identity, GuestKey, Server, CloseReason, CloseText;
}

public struct Event {
  public EventType Type;
  public int Cause;
  public uint Flags, Id, Map;
  public Block Block;
  public Vec3 Position;
  public double Amount;
  public uint CellCount, TextSize;
  public IntPtr Cells;
  public Text Name, Text;
}

public struct Material { public uint Colour, Solid, Flammable, IsSource; public Text Name; }
public struct Fluid { public double Density; public uint Colour, Ignites; public Text Name; }
public struct EntityKind {
  public double Width, Height, MaxHealth;
  public uint Colour, Walks;
  public Text Name;
}
public struct Map { public uint Id; public Block Size; public Text Name; }

public struct Cell {
  public ushort Held, Material;
  public byte Fluid, Amount;
  public ushort Flame;
  public float SlopeX, SlopeY;
}

public struct Entity {
  public uint Id, Kind, Map, Supported;
  public Vec3 Position, Velocity;
  public double Health;
}

public struct Field { public ulong ValueSize; public Text Key; public IntPtr Value; }

public static class Native {
  const string Library = "cindertide";
  const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

  public static UIntPtr SizeOf<T>() => (UIntPtr)Marshal.SizeOf<T>();

  [DllImport(Library)] public static extern IntPtr cindertide_version();
  [DllImport(Library)] public static extern IntPtr cindertide_connect(
      [MarshalAs(Utf8)] string address, [In] ref Options options, UIntPtr size);
  [DllImport(Library)] public static extern void cindertide_close(IntPtr client);
  [DllImport(Library)] public static extern int cindertide_update(IntPtr client);
  [DllImport(Library)] public static extern State cindertide_status(
      IntPtr client, out Status status, UIntPtr size);
  [DllImport(Library)] public static extern IntPtr cindertide_error(IntPtr client);
  [DllImport(Library)] public static extern int cindertide_event(
      IntPtr client, int index, out Event value, UIntPtr size);

  [DllImport(Library)] public static extern int cindertide_material(
      IntPtr client, int index, out Material material, UIntPtr size);
  [DllImport(Library)] public static extern int cindertide_fluid(
      IntPtr client, int index, out Fluid fluid, UIntPtr size);
  [DllImport(Library)] public static extern int cindertide_entity_kind(
      IntPtr client, int index, out EntityKind kind, UIntPtr size);
  [DllImport(Library)] public static extern int cindertide_map(
      IntPtr client, int index, out Map map, UIntPtr size);

  [DllImport(Library)] public static extern int cindertide_cells(
      IntPtr client, uint map, ref Block low, ref Block high, [Out] Cell[] cells, int capacity,
      UIntPtr size);
  [DllImport(Library)] public static extern int cindertide_entities(
      IntPtr client, [Out] Entity[] entities, int capacity, UIntPtr size);
  [DllImport(Library)] public static extern int cindertide_entity(
      IntPtr client, uint id, out Entity entity, UIntPtr size);
  [DllImport(Library)] public static extern int cindertide_entity_field(
      IntPtr client, uint id, int index, out Field field, UIntPtr size);

  [DllImport(Library)] public static extern int cindertide_steer(
      IntPtr client, double moveX, double moveY, Buttons buttons);
  [DllImport(Library)] public static extern long cindertide_edit(
      IntPtr client, EditAction action, ref Block block, [MarshalAs(Utf8)] string substance);
  [DllImport(Library)] public static extern int cindertide_say(
      IntPtr client, [MarshalAs(Utf8)] string text);
  [DllImport(Library)] public static extern int cindertide_send(
      IntPtr client, [MarshalAs(Utf8)] string name, byte[] data, UIntPtr size);
}

}
