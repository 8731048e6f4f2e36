/*
 * ketch-fetch speaks HTTP and TLS to strangers, one hop for each request and many at once. It can
 * make IP sockets and read the resolver's files and the certificate authorities. An attacker who
 * owns it gets the network and the requests in flight, but no other file and no UNIX socket.
 *
 * Usage: ketch-fetch SANDBOX [CA_BUNDLE]
 */
#include <fcntl.h>
#include <limits.h>

#include "base/alloc.h"
#include "workers/fetch/transfer.h"
#include "workers/worker.h"

static CURLM *multi;
static struct authorities authorities;
static LIST_HEAD(, transfer) transfers;

/* Given a file and a folder, libcurl would parse the whole file for each new connection. */
static struct authorities system_authorities(void)
{
	const curl_version_info_data *built_in = curl_version_info(CURLVERSION_NOW);

	return built_in->capath ? (struct authorities){ .folder = built_in->capath }
				: (struct authorities){ .file = built_in->cainfo };
}

/* By its descriptor: without capabilities, root may be unable to walk the path to the file. */
static struct authorities own_authorities(const char *ca_bundle)
{
	return (struct authorities){ .file = xasprintf("/proc/self/fd/%d",
						       open(ca_bundle, O_PATH)) };
}

static void start(struct message *message)
{
	struct fetch_request request;

	message_take(message, &request);

	struct transfer *transfer = transfer_new(message->id, request, &authorities);

	LIST_INSERT_HEAD(&transfers, transfer, link);
	if (curl_multi_add_handle(multi, transfer->handle) != CURLM_OK)
		out_of_memory();
}

static void finish(struct transfer *transfer, CURLcode verdict)
{
	transfer_finish(transfer, verdict);
	channel_send(&worker_channel, &fetch_reply_type, transfer->id, &transfer->reply);
	curl_multi_remove_handle(multi, transfer->handle);
	LIST_REMOVE(transfer, link);
	transfer_free(transfer);
}

static void cancel(int64_t id)
{
	struct transfer *transfer;

	LIST_FOREACH(transfer, &transfers, link)
		if (transfer->id == id) {
			finish(transfer, CURLE_ABORTED_BY_CALLBACK);
			return;
		}
}

static void take_requests(void)
{
	static const struct record_type *const accepted[] = { &fetch_request_type, &cancel_type,
							      &trespass_type, NULL };

	for (;;) {
		AUTO(message) struct message message = { 0 };

		if (!worker_receive(accepted, &message))
			return;
		if (message.type == &cancel_type)
			cancel(message.id);
		else if (message.type == &trespass_type)
			worker_trespass(message.id);
		else
			start(&message);
	}
}

static void advance_transfers(void)
{
	int count;

	if (curl_multi_perform(multi, &count) != CURLM_OK)
		worker_exit(EXIT_FAILURE);
	for (CURLMsg *news; (news = curl_multi_info_read(multi, &count));) {
		char *transfer = NULL;

		curl_easy_getinfo(news->easy_handle, CURLINFO_PRIVATE, &transfer);
		finish((struct transfer *)transfer, news->data.result);
	}
}

int main(int argc, char **argv)
{
	const char *ca_bundle = worker_begin(argc, argv)[0];

	if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
		return EXIT_FAILURE;
	multi = allocated(curl_multi_init());
	authorities = ca_bundle ? own_authorities(ca_bundle) : system_authorities();
	fcntl(worker_channel.in, F_SETFL, O_NONBLOCK);
	fcntl(worker_channel.out, F_SETFL, O_NONBLOCK);
	worker_lock_down(&fetch_policy,
			 (struct path_rule[]){
				 { authorities.file ?: authorities.folder, PATH_READ }, { 0 } });

	for (;;) {
		struct curl_waitfd pipes[] = {
			{ worker_channel.in, CURL_WAIT_POLLIN },
			{ worker_channel.out, CURL_WAIT_POLLOUT },
		};

		curl_multi_poll(multi, pipes, 1 + channel_has_unsent(&worker_channel), INT_MAX,
				NULL);
		channel_flush(&worker_channel);
		take_requests();
		advance_transfers();
	}
}
