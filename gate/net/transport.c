#include "gate/net/transport.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <openssl/err.h>
#include <openssl/x509v3.h>

#include "base/base.h"
#include "cli/console.h"

enum {
    RECORD_SIZE = SSL3_RT_MAX_PLAIN_LENGTH,
    MAX_PIECES = 64, /* of one write */
};

static void expect_host(SSL *tls, const char *host)
{
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host, "%"), host);
    struct in6_addr unused;
    bool is_set = false;
    if (inet_pton(AF_INET, name, &unused) == 1 || inet_pton(AF_INET6, name, &unused) == 1) {
        is_set = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), name) == 1;
    } else {
        size_t size = strlen(name);
        if (size > 1 && name[size - 1] == '.')
            name[size - 1] = '\0';
        SSL_set_hostflags(tls, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
        is_set = SSL_set_tlsext_host_name(tls, name) == 1 && SSL_set1_host(tls, name) == 1;
    }
    if (!is_set)
        run_out_of_memory();
}

void start_tls(transport *self, SSL_CTX *context, const link_destination *to)
{
    SSL *tls = self->tls = require(SSL_new(context));
    BIO *socket = require(BIO_new_socket(self->socket, BIO_NOCLOSE));
    SSL_set_bio(tls, socket, socket);
    SSL_set_mode(tls, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                          SSL_MODE_RELEASE_BUFFERS);
    SSL_set_options(tls, SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_set_read_ahead(tls, 1);
    if (!to) {
        SSL_set_accept_state(tls);
        return;
    }
    const char *offer = to->offers_http2 ? "\x02h2\x08http/1.1" : "\x08http/1.1";
    SSL_set_alpn_protos(tls, (const unsigned char *)offer, (unsigned)strlen(offer));
    expect_host(tls, to->host);
    SSL_set_connect_state(tls);
}

io_result fail_with(transport *self, int error)
{
    snprintf(self->cause, sizeof self->cause, "%s", strerror(error));
    self->cause[0] = (char)tolower((unsigned char)self->cause[0]);
    return IO_FAILED;
}

/* For the mistakes of set-up that OpenSSL's own words hide. */
static const char *explain(const SSL *tls, int reason)
{
    switch (reason) {
    case SSL_R_HTTP_REQUEST:
    case SSL_R_HTTPS_PROXY_REQUEST:
        return "plain HTTP came to a port that takes TLS";
    case SSL_R_WRONG_VERSION_NUMBER:
        if (SSL_is_init_finished(tls))
            return NULL;
        return SSL_is_server(tls) ? "the client does not speak TLS, and this port takes only that"
                                  : "the peer does not speak TLS; its URL may need http://";
    case SSL_R_UNSUPPORTED_PROTOCOL:
        return "the peer speaks no TLS as recent as 1.2";
    case SSL_R_PEER_DID_NOT_RETURN_A_CERTIFICATE:
        return "the client has shown no certificate";
    case SSL_R_TLSV13_ALERT_CERTIFICATE_REQUIRED:
        return "the peer requires a client certificate";
    case SSL_R_TLSV1_ALERT_UNKNOWN_CA:
        return "the peer does not trust the authority of the gate's certificate";
    default:
        return NULL;
    }
}

static io_result fail_in_tls(transport *self)
{
    unsigned long error = ERR_peek_error();
    const char *explained = explain(self->tls, ERR_GET_REASON(error));
    const char *reason = ERR_reason_error_string(error);
    long verdict = SSL_get_verify_result(self->tls);
    if (verdict != X509_V_OK && SSL_get_verify_mode(self->tls) != SSL_VERIFY_NONE)
        snprintf(self->cause, sizeof self->cause, "the peer's certificate is refused: %s",
                 X509_verify_cert_error_string(verdict));
    else if (explained)
        snprintf(self->cause, sizeof self->cause, "%s", explained);
    else
        snprintf(self->cause, sizeof self->cause, "TLS failed: %s", reason ? reason : "no reason");
    ERR_clear_error();
    return IO_FAILED;
}

/* OpenSSL reports through both of these, and clears neither. */
static void forget_errors(void)
{
    ERR_clear_error();
    errno = 0;
}

static io_result result_of_write_error(transport *self, int error)
{
    if (error == EAGAIN || error == EINTR)
        return IO_AWAITS_WRITE;
    fail_with(self, error);
    /* A reset shows as EPIPE only if the peer had closed before it. */
    return error == EPIPE ? IO_ENDED : IO_FAILED;
}

static io_result result_of_tls(transport *self, int returned)
{
    int error = errno;
    switch (SSL_get_error(self->tls, returned)) {
    case SSL_ERROR_NONE:
        return IO_DONE;
    case SSL_ERROR_WANT_READ:
        return IO_AWAITS_READ;
    case SSL_ERROR_WANT_WRITE:
        return IO_AWAITS_WRITE;
    case SSL_ERROR_ZERO_RETURN:
    case SSL_ERROR_SYSCALL:
        return result_of_write_error(self, error ? error : EPIPE);
    default:
        return fail_in_tls(self);
    }
}

io_result shake_hands(transport *self)
{
    if (!self->tls)
        return IO_DONE;
    forget_errors();
    io_result result = result_of_tls(self, SSL_do_handshake(self->tls));
    if (result != IO_ENDED)
        return result;
    snprintf(self->cause, sizeof self->cause, "the peer hung up during the TLS handshake");
    return IO_FAILED;
}

static io_result read_records(transport *self, char *space, size_t *size)
{
    io_result result = IO_DONE;
    while (result == IO_DONE && *size + RECORD_SIZE <= LINK_READ_SIZE) {
        forget_errors();
        int count = SSL_read(self->tls, space + *size, RECORD_SIZE);
        if (count > 0)
            *size += (size_t)count;
        else
            result = result_of_tls(self, count);
    }
    return result;
}

static io_result read_plain(transport *self, char *space, size_t *size)
{
    ssize_t count = recv(self->socket, space, LINK_READ_SIZE, 0);
    if (count < 0)
        return errno == EAGAIN || errno == EINTR ? IO_AWAITS_READ : fail_with(self, errno);
    *size = (size_t)count;
    return count > 0 ? IO_DONE : IO_ENDED;
}

/* The copy is cheap, and a buffer then takes only as much memory as the bytes that came. */
io_result read_transport(transport *self, struct evbuffer *input)
{
    static char space[LINK_READ_SIZE];
    size_t size = 0;
    io_result result =
        self->tls ? read_records(self, space, &size) : read_plain(self, space, &size);
    if (size > 0 && evbuffer_add(input, space, size) != 0)
        run_out_of_memory();
    return result;
}

/* A record that must be tried again begins with the same bytes, as OpenSSL demands. */
static io_result write_record(transport *self, struct evbuffer *output)
{
    char record[RECORD_SIZE];
    int size = (int)evbuffer_copyout(output, record, sizeof record);
    forget_errors();
    int count = SSL_write(self->tls, record, size);
    if (count <= 0)
        return result_of_tls(self, count);
    evbuffer_drain(output, (size_t)count);
    return IO_DONE;
}

static io_result write_plain(transport *self, struct evbuffer *output)
{
    struct iovec pieces[MAX_PIECES];
    int piece_count = evbuffer_peek(output, -1, NULL, pieces, MAX_PIECES);
    struct msghdr message = {.msg_iov = pieces,
                             .msg_iovlen = (size_t)PL_MIN(piece_count, MAX_PIECES)};
    ssize_t count = sendmsg(self->socket, &message, MSG_NOSIGNAL);
    if (count < 0)
        return result_of_write_error(self, errno);
    evbuffer_drain(output, (size_t)count);
    return IO_DONE;
}

io_result write_transport(transport *self, struct evbuffer *output)
{
    io_result result = IO_DONE;
    while (result == IO_DONE && evbuffer_get_length(output) > 0)
        result = self->tls ? write_record(self, output) : write_plain(self, output);
    return result;
}

void notify_of_close(transport *self)
{
    if (!self->tls)
        return;
    SSL_shutdown(self->tls);
    ERR_clear_error();
}
