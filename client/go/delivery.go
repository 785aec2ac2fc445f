package jerboa

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "jerboa/v1"
)

const (
	minBackoff    = 20 * time.Millisecond
	maxBackoff    = 500 * time.Millisecond
	maxQueryBytes = 2 << 20 // Half of what a server takes, which leaves room for crowds and changes.
	copyIdle      = 600     // Seconds, for a copy under another key, which no deletion will follow.
)

// A delivery is one batch, tried until its queries are finished and its changes settled. Batches
// may overtake each other, so each brings every change that its queries need and is not known to
// have arrived. A change is safe to repeat.
type delivery struct {
	client   *Client
	route    string
	deadline time.Time
	queries  []*query
	bytes    int
	owed     map[*Instance]*version // Until it is judged, or a later Flush has another.
	failure  error                  // The last that was retried.
}

// A rider is a change in a batch.
type rider struct {
	instance *Instance
	version  *version
	change   *pb.Change
}

func (c *Client) send(asked []*query, changed []*Instance) {
	deadline := time.Now().Add(c.options.Deadline)
	var all []*delivery
	fresh := func(route string) *delivery {
		all = append(all, &delivery{client: c, route: route, deadline: deadline, owed: map[*Instance]*version{}})
		return all[len(all)-1]
	}
	open := map[string]*delivery{}
	for _, instance := range changed {
		route := instance.latest.route
		if open[route] == nil {
			open[route] = fresh(route)
		}
		open[route].owed[instance] = instance.latest
	}
	c.start(func() {
		for _, q := range asked {
			d, size := open[q.route], proto.Size(q.message)
			if q.message.GetGetFlowField() != nil || q.message.GetGetMap() != nil {
				d = fresh(q.route) // Alone, so as not to hold up the paths.
			} else if d == nil || len(d.queries) == c.options.MaxBatch || d.bytes+size > maxQueryBytes {
				d = fresh(q.route)
				open[q.route] = d
			}
			d.queries, d.bytes = append(d.queries, q), d.bytes+size
		}
		for _, d := range all {
			c.start(d.run)
		}
	})
}

func (d *delivery) run() {
	for backoff := time.Duration(0); d.prune(); backoff = min(max(2*backoff, minBackoff), maxBackoff) {
		// Up to half is taken off at random, so that game servers do not retry in step.
		rest := backoff - rand.N(backoff/2+1)
		if len(d.queries) > 0 {
			rest = min(rest, time.Until(d.deadline))
		}
		select {
		case <-time.After(rest):
		case <-d.client.ctx.Done():
			return
		}
		if d.prune() {
			d.attempt()
		}
	}
}

// prune drops what needs no more trying, and tells whether anything is left.
func (d *delivery) prune() bool {
	d.queries = slices.DeleteFunc(d.queries, func(q *query) bool { return q.withdrawn.Load() })
	if !time.Now().Before(d.deadline) {
		late := fmt.Sprintf("no answer from %s in %v", d.client.conn.Target(), d.client.options.Deadline)
		if d.failure != nil {
			late += "; the last failure was " + status.Convert(d.failure).Message()
		}
		for _, q := range d.queries {
			d.client.finish(q, nil, status.Error(codes.DeadlineExceeded, late))
		}
		d.queries = nil
	}
	d.client.mutex.Lock()
	defer d.client.mutex.Unlock()
	maps.DeleteFunc(d.owed, func(i *Instance, v *version) bool { return i.latest != v || i.judged == v.whole.Revision })
	return len(d.queries)+len(d.owed) > 0
}

// riders gives the changes that must go, and the instances that are deleted.
func (d *delivery) riders() (riders []rider, deleted map[*Instance]error) {
	lacking := map[*Instance]bool{}
	for instance := range d.owed {
		lacking[instance] = false
	}
	for _, q := range d.queries {
		for _, instance := range q.instances {
			lacking[instance] = lacking[instance] || q.lacks
		}
	}
	deleted = map[*Instance]error{}
	d.client.mutex.Lock()
	defer d.client.mutex.Unlock()
	for i, lacks := range lacking {
		v, change := i.latest, &pb.Change{}
		switch whole := v.whole; {
		case v.deleted:
			deleted[i] = status.Errorf(codes.NotFound, "instance %q has been deleted", i.name)
			if d.owed[i] != v || i.sending > 0 { // One in flight might bring it back.
				continue
			}
			change.Kind = &pb.Change_DeleteInstance{DeleteInstance: &pb.DeleteInstanceRequest{Map: i.mapName, Instance: i.name}}
		case !lacks && (v.route != d.route || i.held == whole.Revision):
			continue
		case !lacks && v.step != nil && i.held == whole.Revision-1:
			change.Kind = &pb.Change_UpdateInstance{UpdateInstance: v.step}
		default:
			if v.route != d.route {
				whole = proto.CloneOf(whole)
				whole.IdleSeconds = cmp.Or(whole.IdleSeconds, copyIdle)
			}
			change.Kind = &pb.Change_SetInstance{SetInstance: whole}
		}
		i.sending++
		riders = append(riders, rider{i, v, change})
	}
	return riders, deleted
}

// settle notes what came of a change, and gives the error that its queries end with, if any.
func (d *delivery) settle(r rider, err error) error {
	d.client.mutex.Lock()
	defer d.client.mutex.Unlock()
	i, revision := r.instance, r.version.whole.Revision
	i.sending--
	if r.version.deleted && status.Code(err) == codes.NotFound {
		err = nil
	}
	if isTransient(err) || i.latest != r.version && err != nil {
		return nil
	}
	if err != nil && r.change.GetUpdateInstance() != nil {
		i.held = 0 // A step can fail for no fault in the instance, which is then judged as a whole.
		return nil
	}
	if r.version.route == d.route && revision >= i.judged {
		i.held, i.judged, i.verdict = revision, revision, err
		if err != nil {
			i.held = 0
		}
	}
	return err
}

func (d *delivery) attempt() {
	riders, refused := d.riders()
	d.queries = slices.DeleteFunc(d.queries, func(q *query) bool { return d.refuse(q, refused) })
	if len(riders)+len(d.queries) == 0 {
		return
	}
	response, failure := d.call(riders)
	doubted := map[*Instance]error{}
	for k, r := range riders {
		err := failure
		if err == nil {
			err = errorOf(response.Changes[k].Error)
		}
		refused[r.instance], doubted[r.instance] = d.settle(r, err), err
	}
	var again []*query
	for k, q := range d.queries {
		err, retry := failure, isTransient(failure)
		if failure == nil {
			err = errorOf(response.Answers[k].GetError())
			q.lacks = response.Answers[k].GetError().GetResendInstance()
			retry = q.lacks && len(q.instances) > 0
			// Whatever it was answered on, that may not have been this client's instance.
			if doubt := firstOf(q, doubted); doubt != nil {
				err, retry = doubt, true
			}
		}
		switch {
		case d.refuse(q, refused):
		case retry:
			again = append(again, q)
			if d.failure == nil || status.Code(err) != codes.DeadlineExceeded {
				d.failure = err
			}
		case err != nil:
			d.client.finish(q, nil, err)
		default:
			d.client.finish(q, response.Answers[k], nil)
		}
	}
	d.queries = again
}

func (d *delivery) call(riders []rider) (*pb.BatchResponse, error) {
	request, deadline := &pb.BatchRequest{}, time.Now().Add(d.client.options.Deadline)
	for _, r := range riders {
		request.Changes = append(request.Changes, r.change)
	}
	crowds := map[*pb.Crowd]bool{nil: true}
	for _, q := range d.queries {
		request.Queries, deadline = append(request.Queries, q.message), d.deadline
		if !crowds[q.crowd] {
			request.Crowds, crowds[q.crowd] = append(request.Crowds, q.crowd), true
		}
	}
	ctx, cancel := context.WithDeadline(d.client.ctx, deadline)
	defer cancel()
	ctx = metadata.AppendToOutgoingContext(ctx, "jerboa-route", routeHeader(d.route))
	response, err := pb.NewPathServiceClient(d.client.conn).Batch(ctx, request)
	if err == nil && (len(response.Changes) != len(riders) || len(response.Answers) != len(d.queries)) {
		err = status.Error(codes.Unimplemented, "the server passed over part of a batch; it is older than this client")
	}
	return response, err
}

// refuse finishes the query if one of its instances has an error.
func (d *delivery) refuse(q *query, refused map[*Instance]error) bool {
	err := firstOf(q, refused)
	if err != nil {
		d.client.finish(q, nil, err)
	}
	return err != nil
}

func firstOf(q *query, errors map[*Instance]error) error {
	for _, instance := range q.instances {
		if errors[instance] != nil {
			return errors[instance]
		}
	}
	return nil
}

func errorOf(e *pb.Error) error { return status.Error(codes.Code(e.GetCode()), e.GetMessage()) }

func isTransient(err error) bool {
	return slices.Contains([]codes.Code{
		codes.Unavailable, codes.ResourceExhausted, codes.DeadlineExceeded, codes.Canceled, codes.Aborted,
	}, status.Code(err))
}

// routeHeader spells a key in printable ASCII, which is all that a header holds.
func routeHeader(route string) string {
	var header []byte
	for _, b := range []byte(route) {
		if isUnprintable(rune(b)) {
			header = fmt.Appendf(header, `\x%02x`, b)
		} else {
			header = append(header, b)
		}
	}
	return string(header)
}
