/* A JSON file: picks one structure, and passes it to gridgen's reader or pymatgen's. */
#include <string.h>

#include "read/choice.h"
#include "read/formats.h"

/* Picks one structure if the document is a list of them, as database queries return. */
static gridgen_status choose_object(const cJSON *document, const char *block, const cJSON **object,
                                    gridgen_error *err)
{
    *object = document;
    if (!cJSON_IsArray(document))
        return gg_choice_check_single(block, err);
    gg_choice choice = {.wanted = block};
    for (const cJSON *item = document->child; item; item = item->next) {
        if (!cJSON_IsObject(item))
            continue;
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(item, "name"));
        if (gg_choice_offer(&choice, name ? name : "", name ? strlen(name) : 0))
            *object = item;
    }
    return gg_choice_check(&choice, err);
}

static gridgen_status list_document(const cJSON *document, const gg_read_options *options,
                                    gg_listing *listing, gg_warnings *warnings, gridgen_error *err)
{
    const cJSON *object;
    GG_TRY(choose_object(document, options->block, &object, err));
    const cJSON *structure = gg_find_pymatgen(object);
    return structure ? gg_list_pymatgen(structure, options, listing, err)
                     : gg_list_framework_json(object, options, listing, warnings, err);
}

gridgen_status gg_list_json(char *text, const gg_read_options *options, gg_listing *listing,
                            gg_warnings *warnings, gridgen_error *err)
{
    cJSON *document;
    GG_TRY(gg_json_parse(text, &document, err));
    const gridgen_status status = list_document(document, options, listing, warnings, err);
    cJSON_Delete(document);
    return status;
}
