// Compares a replica with hashes of the server's own world.
import type * as fb from "../wire/schema.generated.js";
import { columnHash, fluidHash } from "../world/hashes.js";
import type { Replica } from "../world/replica.js";

export interface Audit {
  columnsCompared: number;
  /** Empty if the copy equals the server's world. */
  differences: string[];
}

/** @internal */
export function compareColumn(audit: Audit, replica: Replica, server: fb.AuditColumnT): void {
  const label = `column ${server.x} ${server.y} of map ${server.mapId}`;
  const column = replica.map(server.mapId).column(server.x, server.y);
  ++audit.columnsCompared;
  if (!column) {
    audit.differences.push(`${label} is missing`);
    return;
  }
  if (columnHash(column) !== server.terrain) {
    audit.differences.push(`${label} differs in terrain or fire`);
  }
  // The server gives 0 for fluid that is moving.
  const z = column.chunks.findIndex((it, i) => ![0, fluidHash(it)].includes(server.fluid[i]));
  if (z >= 0) audit.differences.push(`${label} differs in the fluid of chunk ${z}`);
}
