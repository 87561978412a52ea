// The daemon of a named session. `lp open` starts it, and sends its settings as the first message.
import { toLpError } from '@lp/core/base';
import { startDaemon } from '../sessions/daemon/server.js';
import type { SessionConfig } from '../sessions/protocol.js';
import type { StartReply } from '../sessions/start.js';

process.once('message', async (config: SessionConfig) => {
  const reply: StartReply = await startDaemon(config).then(
    (state) => ({ state }),
    (thrown) => ({ error: toLpError(thrown).toJSON() }),
  );
  process.send?.(reply, () => 'error' in reply && process.exit(1));
});
