package jerboa.client;

import io.grpc.Status;
import java.util.OptionalLong;
import jerboa.v1.Answer;

/**
 * What came of one query.
 *
 * @param ticket numbers a client's queries in the order that they were asked, from 1
 * @param npc as it was asked for
 * @param status OK; the server's error; or DEADLINE_EXCEEDED, with the last failure that was
 *     retried
 * @param answer of the query's kind, and empty after an error
 */
public record Reply(long ticket, OptionalLong npc, Status status, Answer answer) {}
