/* OpenSSL contexts for both sides of the gate. */
#ifndef GATE_NET_TLS_H
#define GATE_NET_TLS_H

#include <openssl/ssl.h>
#include <stdbool.h>

/* Paths of PEM files; any may be NULL. */
typedef struct tls_files {
    const char *certificate; /* with its chain */
    const char *key;         /* by default in the certificate's file */
    const char *authorities; /* that the peer's certificate must come from */
} tls_files;

/* Both return a context for SSL_CTX_free(), or complain and return NULL. */

/* It offers h2 and http/1.1. With `authorities`, clients need a certificate. */
SSL_CTX *new_server_tls(const tls_files *files);

/* Without `authorities`, it trusts the system's. */
SSL_CTX *new_client_tls(const tls_files *files, bool verifies);

#endif
