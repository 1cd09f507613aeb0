// Joins a server, and reads the first chunk that comes, as a mesher would.
using System;
using System.Linq;
using System.Threading;
using Cindertide;
using static Cindertide.Native;

static class Survey {
  static int Main(string[] arguments) {
    var options = new Options { Name = "Zoë" };
    string address = arguments.FirstOrDefault() ?? "localhost:7460";
    IntPtr client = cindertide_connect(address, ref options, SizeOf<Options>());
    try {
      return Play(client);
    } finally {
      cindertide_close(client);
    }
  }

  static int Play(IntPtr client) {
    for (;; Thread.Sleep(16)) {
      cindertide_update(client);
      if (cindertide_status(client, out Status status, SizeOf<Status>()) == State.Closed) {
        Console.Error.WriteLine($"{status.CloseReason}: {status.CloseText}");
        return 1;
      }
      for (int i = 0; cindertide_event(client, i, out Event change, SizeOf<Event>()) == 1; ++i) {
        if (change.Type != EventType.ChunkChanged) continue;
        Console.WriteLine($"{status.Name} has a chunk");
        Describe(client, change.Map, change.Block);
        return 0;
      }
    }
  }

  static void Describe(IntPtr client, uint map, Block low) {
    var high = new Block { X = low.X + 31, Y = low.Y + 31, Z = low.Z + 31 };
    var cells = new Cell[32 * 32 * 32];
    cindertide_cells(client, map, ref low, ref high, cells, cells.Length, SizeOf<Cell>());
    foreach (var alike in cells.GroupBy(cell => cell.Material)) {
      cindertide_material(client, alike.Key, out Material material, SizeOf<Material>());
      Console.WriteLine($"{alike.Count()} of {material.Name}");
    }
  }
}
