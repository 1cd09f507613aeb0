// What a server's URL says about who can read the connection.

// As URL writes a host, whichever way it was given.
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]{1,4}\])$/;

export function isWebSocketUrl(url: string): boolean {
  try {
    return /^wss?:\/\//i.test(url) && new URL(url).hostname !== "";
  } catch {
    return false;
  }
}

export const isEncrypted = (url: string) => /^wss:/i.test(url);

/** Whether what is sent there is encrypted, or stays on this machine. */
export const isConfidential = (url: string) =>
  isEncrypted(url) || LOOPBACK.test(new URL(url).hostname);
