package jerboa.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.Message;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import jerboa.v1.Crowd;

/**
 * A client of the Jerboa pathfinding service, for one game loop with a fixed tick:
 *
 * <pre>{@code
 * for (Reply reply : client.collect()) ...; // Answers to earlier ticks.
 * client.ask(npc, request); // Any number of these.
 * client.flush();
 * }</pre>
 *
 * <p>Only {@link #await} blocks. Every query gets one reply by its deadline, unless it is
 * superseded or cancelled first. It is not thread-safe. The API's messages and stubs are in {@code
 * jerboa.v1}.
 */
public final class Client implements AutoCloseable {
  /** A client's options. By default it speaks plain text, with no token. */
  public static final class Builder {
    private final String address;
    private ChannelCredentials credentials = InsecureChannelCredentials.create();
    private String token = "";
    private Duration deadline = Duration.ofSeconds(2);
    private int maxBatch = 4096;

    private Builder(String address) {
      this.address = address;
    }

    /** Takes a {@link io.grpc.TlsChannelCredentials}. */
    public Builder tls(ChannelCredentials value) {
      credentials = value;
      return this;
    }

    /** It is sent as a bearer token, less any space around it. */
    public Builder token(String value) {
      token = value.strip();
      return this;
    }

    /** From a query's flush to its reply, retries included. */
    public Builder deadline(Duration value) {
      deadline = value;
      return this;
    }

    /** Queries in one batch. Keep it within the server's limit. */
    public Builder maxBatch(int value) {
      maxBatch = value;
      return this;
    }

    /** The server need not be up yet. */
    public Client connect() {
      if (address.isEmpty() || deadline.toMillis() < 1 || maxBatch < 1) {
        throw new IllegalArgumentException("a client needs an address, a deadline and a maxBatch");
      }
      if (!token.matches("[ -~]*")) {
        throw new IllegalArgumentException("the token must be one line of printable ASCII");
      }
      return new Client(this);
    }
  }

  private final Delivery.Line line;
  private final List<Instance> changed = new ArrayList<>();
  private final Set<Instance> dying = new HashSet<>();
  private final Map<Long, PendingQuery> byNpc = new HashMap<>();
  private final Map<Instance.Name, Instance> instances = new HashMap<>();
  private final Map<String, Crowd> crowds = new HashMap<>();
  private final List<CompletableFuture<Void>> flushes = new ArrayList<>();
  private List<PendingQuery> asked = new ArrayList<>();
  private long ticket;
  private long revision; // The highest so far.

  private Client(Builder options) {
    var thread =
        new ScheduledThreadPoolExecutor(
            1,
            work -> {
              var daemon = new Thread(work, "jerboa");
              daemon.setDaemon(true);
              return daemon;
            },
            new ThreadPoolExecutor.DiscardPolicy());
    // gRPC for Java spells a socket as a URI, which has no relative form.
    String target =
        options.address.matches("unix:[^/].*")
            ? "unix:" + Path.of(options.address.substring(5)).toAbsolutePath()
            : options.address;
    var channel =
        Grpc.newChannelBuilder(target, options.credentials)
            .proxyDetector(address -> null)
            .keepAliveTime(10, SECONDS)
            .keepAliveTimeout(options.deadline.toMillis(), MILLISECONDS)
            .build();
    channel.getState(true);
    line =
        new Delivery.Line(
            options.address,
            channel,
            options.token,
            options.deadline,
            options.maxBatch,
            thread,
            new ConcurrentLinkedQueue<>());
  }

  /** For HOST:PORT or unix:PATH. */
  public static Builder newBuilder(String address) {
    return new Builder(address);
  }

  /** Queues a request, such as a FindPathRequest, until {@link #flush}, and gives its ticket. */
  public long ask(Message request) {
    return ask(OptionalLong.empty(), "", request);
  }

  /** The same for an NPC. It supersedes that NPC's last query, which then gets no reply. */
  public long ask(long npc, Message request) {
    return ask(OptionalLong.of(npc), "", request);
  }

  /**
   * The same with the key that a proxy hashes, or "" for the map's name. A query on one of this
   * client's instances always takes the instance's key.
   */
  public long ask(OptionalLong npc, String route, Message request) {
    var query = new PendingQuery(ticket + 1, npc, route, request);
    if (npc.isPresent()) {
      cancel(npc.getAsLong());
      byNpc.put(npc.getAsLong(), query);
    }
    asked.add(query);
    return ++ticket;
  }

  /** Withdraws the NPC's query, if it has one, even if the answer has already come. */
  public void cancel(long npc) {
    PendingQuery query = byNpc.remove(npc);
    if (query != null) {
      query.withdrawn = true;
    }
  }

  /** Whether the NPC has a query whose reply has yet to be collected. */
  public boolean isPending(long npc) {
    return byNpc.containsKey(npc);
  }

  /** Makes an instance with no patches, in place of any that has its name. */
  public Instance newInstance(String map, String name) {
    return newInstance(map, name, map, Duration.ZERO);
  }

  /** The same with a routing key, and the time after which the server forgets it if unused. */
  public Instance newInstance(String map, String name, String route, Duration idle) {
    // From the time of day, so that a game server that restarts outranks its former self.
    long first = Math.max(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()), revision);
    Instance instance =
        instances.computeIfAbsent(
            new Instance.Name(map, name), key -> new Instance(key, first, this::note));
    instance.reset(route.isEmpty() ? map : route, idle);
    return instance;
  }

  /** Says where bodies stand. It goes with each batch that names its id. */
  public void setCrowd(Crowd crowd) {
    crowds.put(crowd.getId(), crowd);
  }

  /** Forgets a crowd. */
  public void deleteCrowd(String id) {
    crowds.remove(id);
  }

  /** Sends one batch for each routing key, with the tick's changes, crowds and queries. */
  public void flush() {
    Map<Instance, Instance.Version> versions = new HashMap<>();
    changed.forEach(instance -> versions.put(instance, instance.publish()));
    dying.addAll(changed);
    changed.clear();
    List<PendingQuery> queries = asked;
    asked = new ArrayList<>();
    queries.forEach(query -> query.bind(instances, crowds));
    dying.removeIf(instance -> !instance.latest.deleted() || forgetIfGone(instance));
    flushes.removeIf(CompletableFuture::isDone);
    if (!queries.isEmpty() || !versions.isEmpty()) {
      long deadline = System.nanoTime() + line.deadline().toNanos();
      flushes.add(
          CompletableFuture.completedFuture(line)
              .thenComposeAsync(
                  on -> Delivery.deliver(on, deadline, queries, versions), line.thread()));
    }
  }

  /** The replies that have come since the last call, in the order of their tickets. */
  public List<Reply> collect() {
    List<Reply> replies = new ArrayList<>();
    for (PendingQuery query; (query = line.finished().poll()) != null; ) {
      if (!query.withdrawn) {
        query.npc.ifPresent(byNpc::remove);
        replies.add(query.reply);
      }
    }
    replies.sort(Comparator.comparingLong(Reply::ticket));
    return replies;
  }

  /**
   * Flushes, and blocks until every reply is ready and every change has been taken or refused.
   * False if time runs out first. It is for loading screens and shutdown.
   */
  public boolean await(Duration timeout) throws InterruptedException {
    flush();
    try {
      CompletableFuture.allOf(flushes.toArray(CompletableFuture<?>[]::new))
          .get(timeout.toMillis(), MILLISECONDS);
      return true;
    } catch (TimeoutException late) {
      return false;
    } catch (ExecutionException fault) {
      throw new IllegalStateException(fault.getCause());
    }
  }

  /** Abandons whatever is unanswered. */
  @Override
  public void close() {
    line.thread().shutdownNow();
    line.channel().shutdownNow();
  }

  private void note(Instance instance) {
    revision = Math.max(revision, instance.revision());
    changed.add(instance);
  }

  /** False while the server has yet to hear of the deletion. */
  private boolean forgetIfGone(Instance instance) {
    return instance.verdict.revision() == instance.revision()
        && instances.remove(instance.name, instance);
  }
}
