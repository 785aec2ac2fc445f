import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import io.grpc.TlsChannelCredentials;
import java.io.File;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Scanner;
import jerboa.client.Client;
import jerboa.client.Instance;
import jerboa.v1.Crowd;
import jerboa.v1.Patch;
import jerboa.v1.Query;

/** The Java client, by the lines that scenario_test.py describes. */
class Driver {
  public static void main(String[] args) throws Exception {
    var options = Client.newBuilder(args[0]).token(args[2]);
    options.deadline(Duration.ofMillis(Long.parseLong(args[1])));
    if (!args[3].isEmpty()) {
      options.tls(TlsChannelCredentials.newBuilder().trustManager(new File(args[3])).build());
    }
    HexFormat hex = HexFormat.of();
    Instance instance = null;
    try (Client client = options.connect()) {
      for (var lines = new Scanner(System.in, UTF_8); lines.hasNextLine(); System.out.println()) {
        String[] words = lines.nextLine().split(" ");
        switch (words[0]) {
          case "ask" -> {
            var fields = Query.parseFrom(hex.parseHex(words[2])).getAllFields();
            var request = (Message) fields.values().iterator().next();
            long npc = Long.parseLong(words[1]);
            System.out.print(npc == 0 ? client.ask(request) : client.ask(npc, request));
          }
          case "cancel" -> client.cancel(Long.parseLong(words[1]));
          case "pending" -> System.out.print(client.isPending(Long.parseLong(words[1])) ? 1 : 0);
          case "crowd" -> client.setCrowd(Crowd.parseFrom(hex.parseHex(words[1])));
          case "flush" -> client.flush();
          case "wait" -> {
            if (!client.await(Duration.ofMinutes(1))) {
              throw new AssertionError("the wait did not end");
            }
          }
          case "collect" -> {
            for (var reply : client.collect()) {
              System.out.printf(
                  "%d:%d:%d:%s ",
                  reply.ticket(),
                  reply.npc().orElse(0),
                  reply.status().getCode().value(),
                  hex.formatHex(reply.answer().toByteArray()));
            }
          }
          case "new" -> instance = client.newInstance(words[1], words[2]);
          case "add" -> instance.add(Patch.parseFrom(hex.parseHex(words[1])));
          case "remove" -> instance.remove(words[1]);
          case "delete" -> instance.delete();
          case "status" -> System.out.print(instance.status().getCode().value());
          default -> throw new AssertionError(words[0]);
        }
      }
    }
  }
}
