package jerboa

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"math"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
)

// Options are a client's. The zero value is plain text with no token.
type Options struct {
	TLS      *tls.Config
	Token    string        // Sent as a bearer token, less any space around it.
	Deadline time.Duration // From Flush to the reply, retries included; 2 s if zero.
	MaxBatch int           // Queries in one batch; 4,096 if zero.
}

// dial also fills in the defaults.
func (o *Options) dial(address string) (*grpc.ClientConn, error) {
	o.Deadline, o.MaxBatch = cmp.Or(o.Deadline, 2*time.Second), cmp.Or(o.MaxBatch, 4096)
	token := strings.TrimSpace(o.Token)
	if address == "" || o.Deadline < 0 || o.MaxBatch < 0 {
		return nil, errors.New("jerboa: a client needs an address, and no negative option")
	}
	if strings.ContainsFunc(token, isUnprintable) {
		return nil, errors.New("jerboa: the token must be one line of printable ASCII")
	}
	transport := insecure.NewCredentials()
	if o.TLS != nil {
		transport = credentials.NewTLS(o.TLS)
	}
	return grpc.NewClient(address,
		grpc.WithTransportCredentials(transport),
		grpc.WithPerRPCCredentials(bearer(token)),
		grpc.WithNoProxy(),
		grpc.WithDisableServiceConfig(),
		// A flow field can pass the default of 4 MiB.
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		// By default gRPC waits a second to reconnect, and then up to two minutes.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: minBackoff, Multiplier: 2, Jitter: 0.2, MaxDelay: maxBackoff},
			MinConnectTimeout: o.Deadline,
		}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: o.Deadline}))
}

func isUnprintable(r rune) bool { return r < ' ' || r > '~' }

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if b == "" {
		return nil, nil
	}
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }
