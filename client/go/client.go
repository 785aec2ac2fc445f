// Package jerboa is a client of the Jerboa pathfinding service, for a game loop with a fixed tick:
//
//	for _, reply := range client.Collect() { ... } // Answers to earlier ticks.
//	client.Ask(request, jerboa.ForNPC(id))         // Any number of these.
//	client.Flush()
//
// The API's messages and stubs are in jerboa/v1.
package jerboa

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "jerboa/v1"
)

// A Ticket numbers a client's queries in the order that they were asked, from 1.
type Ticket uint64

// A Reply is what came of one query.
type Reply struct {
	Ticket Ticket
	NPC    uint64     // As given to ForNPC.
	Answer *pb.Answer // Of the query's kind; nil after an error.
	Err    error      // A gRPC status: the server's, or DeadlineExceeded with the last failure.
}

// A Client belongs to one game loop, and is not safe for concurrent use. Only Wait blocks. Every
// query gets one reply by its deadline, unless it is superseded or cancelled first.
type Client struct {
	options Options
	conn    *grpc.ClientConn
	ctx     context.Context // Ends with Close.
	stop    context.CancelFunc

	// The game loop's own.
	ticket    Ticket
	revision  uint64 // The highest so far.
	asked     []*query
	changed   []*Instance
	dying     []*Instance
	byNPC     map[uint64]*query
	instances map[instanceName]*Instance
	crowds    map[string]*pb.Crowd

	mutex    sync.Mutex // Held only to move pointers. It guards part of each Instance too.
	finished []*query
	busy     int           // Goroutines at work.
	idle     chan struct{} // Closed while there are none.
}

// Connect makes a client of HOST:PORT or unix:PATH. The server need not be up yet.
func Connect(address string, options Options) (*Client, error) {
	conn, err := options.dial(address)
	if err != nil {
		return nil, err
	}
	c := &Client{
		options:   options,
		conn:      conn,
		byNPC:     map[uint64]*query{},
		instances: map[instanceName]*Instance{},
		crowds:    map[string]*pb.Crowd{},
		idle:      make(chan struct{}),
	}
	close(c.idle)
	c.ctx, c.stop = context.WithCancel(context.Background())
	return c, nil
}

// Close abandons whatever is unanswered.
func (c *Client) Close() error {
	c.stop()
	return c.conn.Close()
}

// Conn gives the connection, with its token, for the stubs of other calls.
func (c *Client) Conn() grpc.ClientConnInterface { return c.conn }

// Ask queues a copy of a request, such as a *pb.FindPathRequest, until Flush.
func (c *Client) Ask(request Request, options ...AskOption) Ticket {
	q := newQuery(request)
	c.ticket++
	q.reply.Ticket = c.ticket
	for _, option := range options {
		option(q)
	}
	if q.hasNPC {
		c.Cancel(q.reply.NPC)
		c.byNPC[q.reply.NPC] = q
	}
	c.asked = append(c.asked, q)
	return c.ticket
}

// Cancel withdraws the NPC's query, if it has one, even if the answer has already come.
func (c *Client) Cancel(npc uint64) {
	if q := c.byNPC[npc]; q != nil {
		q.withdrawn.Store(true)
		delete(c.byNPC, npc)
	}
}

// IsPending tells whether the NPC has a query whose reply has yet to be collected.
func (c *Client) IsPending(npc uint64) bool { return c.byNPC[npc] != nil }

// SetCrowd says where bodies stand. A copy goes with each batch that names its id.
func (c *Client) SetCrowd(crowd *pb.Crowd) { c.crowds[crowd.GetId()] = proto.CloneOf(crowd) }

// DeleteCrowd forgets a crowd.
func (c *Client) DeleteCrowd(id string) { delete(c.crowds, id) }

// Flush sends one batch for each routing key, with the tick's changes, crowds and queries.
func (c *Client) Flush() {
	asked, changed := c.asked, c.changed
	c.asked, c.changed = nil, nil
	for _, instance := range changed {
		instance.publish()
	}
	for _, q := range asked {
		q.bind(c.instances, c.crowds)
	}
	c.dying = slices.DeleteFunc(c.dying, (*Instance).forgetIfGone)
	c.send(asked, changed)
}

// Collect gives the replies that have come since the last call, in the order of their tickets.
func (c *Client) Collect() []Reply {
	c.mutex.Lock()
	finished := c.finished
	c.finished = nil
	c.mutex.Unlock()
	var replies []Reply
	for _, q := range finished {
		if q.withdrawn.Load() {
			continue
		}
		if q.hasNPC {
			delete(c.byNPC, q.reply.NPC)
		}
		replies = append(replies, q.reply)
	}
	slices.SortFunc(replies, func(a, b Reply) int { return cmp.Compare(a.Ticket, b.Ticket) })
	return replies
}

// Wait flushes, and blocks until every reply is ready and every change has been taken or refused,
// or until ctx ends. It is for loading screens and shutdown.
func (c *Client) Wait(ctx context.Context) error {
	c.Flush()
	c.mutex.Lock()
	idle := c.idle
	c.mutex.Unlock()
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// start runs work in a goroutine that Wait waits for.
func (c *Client) start(work func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.busy++; c.busy == 1 {
		c.idle = make(chan struct{})
	}
	go func() {
		work()
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if c.busy--; c.busy == 0 {
			close(c.idle)
		}
	}()
}

func (c *Client) finish(q *query, answer *pb.Answer, err error) {
	q.reply.Answer, q.reply.Err = answer, err
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.finished = append(c.finished, q)
}
