// A link to a daemon that is slow, and can be cut.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Scope } from "./project.js";

export async function relay(scope: Scope, port: number, delayMs = 0) {
  const sockets: Socket[] = [];
  const pass = (from: Socket, to: Socket) => {
    sockets.push(from.setNoDelay());
    from.on("data", (bytes) => setTimeout(() => to.write(bytes), delayMs));
    from.on("close", () => setTimeout(() => to.end(), delayMs));
    from.on("error", () => to.destroy());
  };
  const server = createServer((client) => {
    const daemon = connect(port, "127.0.0.1");
    pass(client, daemon);
    pass(daemon, client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => sockets.splice(0).forEach((socket) => socket.destroy());
  scope.after(() => (cut(), server.close()));
  const own = (server.address() as AddressInfo).port;
  return { port: own, url: `ws://127.0.0.1:${own}/ws`, cut };
}
