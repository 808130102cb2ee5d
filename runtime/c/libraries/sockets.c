/* System calls on sockets, and name lookup. */
#define _GNU_SOURCE
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <netpacket/packet.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "../system/system.h"
#include "table.h"

#include "../../primitives/sockets.def"

enum { NEW_SOCKET_FLAGS = SOCK_CLOEXEC | SOCK_NONBLOCK };

#define LIST(...) \
    sp_array_of((SpValue[]){__VA_ARGS__}, sizeof((SpValue[]){__VA_ARGS__}) / sizeof(SpValue))

Array sp_socket_constants(void) {
    static const struct {
        const char *name;
        int64_t value;
    } constants[] = {
#define CONSTANT(name) {#name, name},
#include "socket_constants.def"
    };
    SpArray *pairs = sp_new_array(0);
    for (size_t index = 0; index < sizeof constants / sizeof *constants; index++) {
        SpValue name = sp_intern_c(constants[index].name);
        sp_array_push(pairs, LIST(name, sp_fixnum(constants[index].value)));
    }
    return pairs;
}

static SpValue binary(const void *bytes, size_t size) {
    return (SpValue)sp_new_string(bytes, size, SP_ENCODING_BINARY);
}

static SpValue text_or_nil(const char *text) {
    return text == NULL ? SP_NIL : (SpValue)sp_new_string_c(text);
}

static const struct sockaddr *address_in(const SpString *address) {
    return (const struct sockaddr *)address->bytes;
}

Int sp_socket_open(Int family, Int type, Int protocol) {
    return sp_outcome(socket(family, type | NEW_SOCKET_FLAGS, protocol));
}

Any sp_socket_pair(Int family, Int type, Int protocol) {
    int ends[2];
    if (socketpair(family, type | NEW_SOCKET_FLAGS, protocol, ends) < 0) {
        return sp_failure();
    }
    return LIST(sp_fixnum(ends[0]), sp_fixnum(ends[1]));
}

Int sp_socket_bind(Int fd, String address) {
    return sp_outcome(bind(fd, address_in(address), address->size));
}

Int sp_socket_connect(Int fd, String address) {
    return sp_outcome(connect(fd, address_in(address), address->size));
}

Int sp_socket_listen(Int fd, Int backlog) { return sp_outcome(listen(fd, backlog)); }

Any sp_socket_accept(Int fd) {
    struct sockaddr_storage peer;
    socklen_t size = sizeof peer;
    int accepted = accept4(fd, (struct sockaddr *)&peer, &size, NEW_SOCKET_FLAGS);
    return accepted < 0 ? sp_failure() : LIST(sp_fixnum(accepted), binary(&peer, size));
}

Int sp_socket_shutdown(Int fd, Int how) { return sp_outcome(shutdown(fd, how)); }

Any sp_socket_address(Int fd, Bool of_peer) {
    struct sockaddr_storage storage;
    struct sockaddr *address = (struct sockaddr *)&storage;
    socklen_t size = sizeof storage;
    int result = of_peer ? getpeername(fd, address, &size) : getsockname(fd, address, &size);
    return result < 0 ? sp_failure() : binary(address, size);
}

Any sp_socket_option(Int fd, Int level, Int name) {
    uint8_t value[256];
    socklen_t size = sizeof value;
    return getsockopt(fd, level, name, value, &size) < 0 ? sp_failure() : binary(value, size);
}

Int sp_socket_set_option(Int fd, Int level, Int name, String value) {
    return sp_outcome(setsockopt(fd, level, name, value->bytes, value->size));
}

Int sp_socket_send(Int fd, String data, Int flags, String address, String control) {
    struct msghdr message = {.msg_name = address->size == 0 ? NULL : address->bytes,
                             .msg_namelen = address->size,
                             .msg_iov = &(struct iovec){data->bytes, data->size},
                             .msg_iovlen = 1,
                             .msg_control = control->size == 0 ? NULL : control->bytes,
                             .msg_controllen = control->size};
    return sp_outcome(sendmsg(fd, &message, flags | MSG_DONTWAIT));
}

Any sp_socket_receive(Int fd, Int most, Int flags, Int most_control) {
    struct sockaddr_storage sender;
    uint8_t *control = sp_resize(NULL, most_control + most + 1);
    uint8_t *data = control + most_control;
    struct msghdr message = {.msg_name = &sender,
                             .msg_namelen = sizeof sender,
                             .msg_iov = &(struct iovec){data, most},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = most_control};
    ssize_t size = recvmsg(fd, &message, flags | MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    SpValue result = sp_failure();
    if (size >= 0) {
        result = LIST(binary(data, size < most ? size : most), binary(&sender, message.msg_namelen),
                      sp_fixnum(message.msg_flags & ~MSG_CMSG_CLOEXEC),
                      binary(control, message.msg_controllen));
    }
    free(control);
    return result;
}

static const char *c_text_or_null(SpValue text) {
    return text == SP_NIL ? NULL : sp_string_to_c((SpString *)text);
}

Any sp_resolve_host(Any host, Any service, Array hints) {
    struct addrinfo wanted = {.ai_family = sp_fixnum_value(hints->items[0]),
                              .ai_socktype = sp_fixnum_value(hints->items[1]),
                              .ai_protocol = sp_fixnum_value(hints->items[2]),
                              .ai_flags = sp_fixnum_value(hints->items[3])};
    struct addrinfo *first;
    int code = getaddrinfo(c_text_or_null(host), c_text_or_null(service), &wanted, &first);
    if (code != 0) {
        return sp_fixnum(code);
    }
    SpArray *results = sp_new_array(0);
    for (const struct addrinfo *info = first; info != NULL; info = info->ai_next) {
        sp_array_push(results, LIST(binary(info->ai_addr, info->ai_addrlen),
                                    sp_fixnum(info->ai_family), sp_fixnum(info->ai_socktype),
                                    sp_fixnum(info->ai_protocol), text_or_nil(info->ai_canonname)));
    }
    freeaddrinfo(first);
    return (SpValue)results;
}

Any sp_resolve_address(String address, Int flags) {
    char host[NI_MAXHOST];
    char service[NI_MAXSERV];
    int code = getnameinfo(address_in(address), address->size, host, sizeof host, service,
                           sizeof service, flags);
    return code != 0 ? sp_fixnum(code) : LIST(text_or_nil(host), text_or_nil(service));
}

String sp_resolver_error_text(Int code) { return sp_new_string_c(gai_strerror(code)); }

Any sp_service_entry(Any key, String protocol) {
    const char *name = sp_string_to_c(protocol);
    const struct servent *service = sp_fixnum_p(key)
                                        ? getservbyport(htons(sp_fixnum_value(key)), name)
                                        : getservbyname(c_text_or_null(key), name);
    if (service == NULL) {
        return SP_NIL;
    }
    return LIST(text_or_nil(service->s_name), sp_fixnum(ntohs(service->s_port)));
}

static SpValue interface_address(const struct sockaddr *address) {
    if (address == NULL) {
        return SP_NIL;
    }
    switch (address->sa_family) {
    case AF_INET6:
        return binary(address, sizeof(struct sockaddr_in6));
    case AF_PACKET:
        return binary(address, sizeof(struct sockaddr_ll));
    default:
        return binary(address, sizeof *address);
    }
}

Any sp_network_interfaces(void) {
    struct ifaddrs *first;
    if (getifaddrs(&first) < 0) {
        return sp_failure();
    }
    SpArray *interfaces = sp_new_array(0);
    for (const struct ifaddrs *item = first; item != NULL; item = item->ifa_next) {
        sp_array_push(interfaces,
                      LIST(text_or_nil(item->ifa_name), sp_fixnum(if_nametoindex(item->ifa_name)),
                           sp_fixnum(item->ifa_flags), interface_address(item->ifa_addr),
                           interface_address(item->ifa_netmask),
                           interface_address(item->ifa_broadaddr)));
    }
    freeifaddrs(first);
    return (SpValue)interfaces;
}
