// The Go client, by the lines that scenario_test.py describes.
package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"jerboa"
	pb "jerboa/v1"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode[T proto.Message](text string, message T) T {
	return must(message, proto.Unmarshal(must(hex.DecodeString(text)), message))
}

func number(text string) uint64 { return must(strconv.ParseUint(text, 10, 64)) }

func main() {
	options := jerboa.Options{Deadline: must(time.ParseDuration(os.Args[2] + "ms")), Token: os.Args[3]}
	if os.Args[4] != "" {
		options.TLS = &tls.Config{RootCAs: x509.NewCertPool()}
		options.TLS.RootCAs.AppendCertsFromPEM(must(os.ReadFile(os.Args[4])))
	}
	client := must(jerboa.Connect(os.Args[1], options))
	var instance *jerboa.Instance
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); fmt.Println() {
		switch words := strings.Fields(lines.Text()); words[0] {
		case "ask":
			query := decode(words[2], &pb.Query{}).ProtoReflect()
			request := query.Get(query.WhichOneof(query.Descriptor().Oneofs().Get(0))).Message().Interface()
			if npc := number(words[1]); npc != 0 {
				fmt.Print(client.Ask(request, jerboa.ForNPC(npc)))
			} else {
				fmt.Print(client.Ask(request))
			}
		case "cancel":
			client.Cancel(number(words[1]))
		case "pending":
			fmt.Print(map[bool]int{true: 1}[client.IsPending(number(words[1]))])
		case "crowd":
			client.SetCrowd(decode(words[1], &pb.Crowd{}))
		case "flush":
			client.Flush()
		case "wait":
			ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
			must(0, client.Wait(ctx))
			cancel()
		case "collect":
			for _, reply := range client.Collect() {
				fmt.Printf("%d:%d:%d:%x ", reply.Ticket, reply.NPC, status.Code(reply.Err), must(proto.Marshal(reply.Answer)))
			}
		case "new":
			instance = client.NewInstance(words[1], words[2], jerboa.InstanceOptions{})
		case "add":
			instance.Add(decode(words[1], &pb.Patch{}))
		case "remove":
			instance.Remove(words[1])
		case "delete":
			instance.Delete()
		case "status":
			fmt.Printf("%d", status.Code(instance.Err()))
		}
	}
	must(0, client.Close())
}
