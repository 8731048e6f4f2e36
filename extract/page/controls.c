#include "extract/page/controls.h"

#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/common/span_map.h"
#include "extract/common/text.h"

/* A label has at most four words, or twelve characters of a script that has no spaces. */
#define WORD_WEIGHT 3
#define LABEL_MAX_WEIGHT 12
#define LABEL_MAX_BYTES 160
#define FIRST_UNSPACED 0x2E80
/* How many nodes inside a link may be its icon. */
#define ICON_NODES 6

/* In lower case, and with the words of a phrase run together. */
static const char commands[] =
	"logout logoff signout signoff logmeout signmeout endsession disconnect edit delete remove "
	"destroy erase trash discard purge unsubscribe unfollow unwatch deactivate revoke revert "
	"rollback cancelsubscription cancelorder cancelaccount closeaccount emptycart "
	/* German, Dutch and the Nordic languages */
	"abmelden abmeldung ausloggen bearbeiten löschen entfernen abbestellen kündigen "
	"uitloggen afmelden bewerken verwijderen verwijder uitschrijven "
	"loggaut loggut logud redigera rediger radera tabort slett slet fjern avregistrera afmeld "
	"kirjauduulos muokkaa poista "
	/* French, Spanish, Portuguese, Italian and Romanian */
	"déconnexion déconnecter déconnectez modifier éditer supprimer effacer retirer désabonner "
	"désinscrire désinscription cerrarsesión cerrarlasesión salir desconectar desconectarse "
	"editar eliminar borrar quitar darsedebaja cancelarsuscripción sair terminarsessão "
	"encerrarsessão excluir apagar remover cancelarinscrição esci disconnetti disconnettiti "
	"modifica elimina cancella rimuovi disiscriviti deconectare editează șterge "
	/* Polish, Czech, Hungarian, Turkish and Greek */
	"wyloguj edytuj usuń wypiszsię odhlásit odhlášení upravit editovat smazat odstranit "
	"kijelentkezés kilépés szerkesztés törlés çıkış çıkışyap oturumukapat düzenle sil kaldır "
	"αποσύνδεση επεξεργασία διαγραφή "
	/* Russian and Ukrainian */
	"выйти выход править редактировать изменить удалить отписаться вийти вихід редагувати "
	"видалити відписатися "
	/* Arabic, Persian, Hebrew, Hindi, Thai, Indonesian and Vietnamese */
	"خروج الخروج تعديل تحرير حذف إزالة إلغاءالاشتراك ویرایش התנתק התנתקות יציאה עריכה ערוך "
	"מחק מחיקה लॉगआउट साइनआउट संपादित हटाएं हटाएँ ออกจากระบบ แก้ไข ลบ keluar sunting hapus "
	"đăngxuất chỉnhsửa sửa xóa xoá "
	/* Chinese, Japanese and Korean */
	"退出 登出 注销 註銷 编辑 編輯 删除 刪除 移除 退订 取消订阅 取消訂閱 ログアウト ログオフ "
	"サインアウト 編集 編集する 削除 削除する 退会 配信停止 購読解除 로그아웃 편집 수정 삭제 "
	"구독취소";

static struct span_map command_set;

void controls_init(void)
{
	if (command_set.count)
		return;
	for (struct span rest = span_of(commands), word; next_word(&rest, &word);)
		*span_map_add(&command_set, word) = true;
}

/* Words in lower case, run together. Word i lies between edges i and i + 1. */
struct words {
	struct buf text;
	size_t edges[LABEL_MAX_BYTES + 1];
	size_t count, weight;
};

static void words_release(struct words *words)
{
	buf_release(&words->text);
}
DEFINE_AUTO_RELEASE(words)

/* A capital after a small letter starts a word too, as in "logoutLink". */
static void words_read(struct words *words, struct span text)
{
	uint32_t before = 0;

	for (text = span_first(text, LABEL_MAX_BYTES); text.len;) {
		uint32_t c = utf8_next(&text);

		if (!(U_GET_GC_MASK((UChar32)c) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK))) {
			before = 0;
			continue;
		}
		if (!before || c >= FIRST_UNSPACED || before >= FIRST_UNSPACED ||
		    (c >= 'A' && c <= 'Z' && before >= 'a' && before <= 'z')) {
			words->count++;
			words->weight += c >= FIRST_UNSPACED ? 1 : WORD_WEIGHT;
		}
		utf8_add(&words->text, (uint32_t)u_tolower((UChar32)c));
		words->edges[words->count] = words->text.len;
		before = c;
	}
}

static struct span words_between(const struct words *words, size_t first, size_t end)
{
	return span_after(span_first(buf_span(&words->text), words->edges[end]),
			  words->edges[first]);
}

static bool is_command(const struct words *words, size_t first, size_t end)
{
	return end <= words->count && span_map_get(&command_set, words_between(words, first, end));
}

/* A command stands first or last: "Edit this page", "Beitrag löschen". "Edit a page" is a title. */
static bool label_is_command(struct span label)
{
	AUTO(words) struct words words = { 0 };

	words_read(&words, span_trim(label));
	if (!words.count || words.weight > LABEL_MAX_WEIGHT ||
	    span_is_among_nocase(words_between(&words, 0, 1), "how why when") ||
	    (words.count > 2 && span_is_among_nocase(words_between(&words, 1, 2), "a an")))
		return false;
	for (size_t i = 0; i < words.count; i++)
		if (is_command(&words, 0, i + 1) || is_command(&words, i, words.count))
			return true;
	return false;
}

/* Of a class or an id, such as "btn-sign-out". */
static bool names_command(struct span names)
{
	AUTO(words) struct words words = { 0 };

	words_read(&words, names);
	for (size_t i = 0; i < words.count; i++)
		if (is_command(&words, i, i + 1) || is_command(&words, i, i + 2))
			return true;
	return false;
}

/* Scripts turn a link with one of these into a POST or a DELETE, or ask before they follow it. */
static bool makes_action(struct span name, struct span value)
{
	if (span_ends_nocase(name, "-method"))
		return !span_equals_nocase(value, "get");
	if (span_equals_nocase(name, "onclick"))
		return text_mentions(value, "confirm( submit(");
	return text_mentions(name, "confirm hx-post hx-put hx-patch hx-delete");
}

static bool attribute_says_control(const struct attribute *attribute)
{
	struct span value = attribute_value(attribute);

	switch (attribute->id) {
	case ATTR_REL:
		return text_mentions(value, "nofollow");
	case ATTR_TITLE:
	case ATTR_ARIA_LABEL:
	case ATTR_ALT:
		return label_is_command(value);
	case ATTR_CLASS:
	case ATTR_ID:
		return names_command(value);
	case ATTR_UNKNOWN:
		return makes_action(attribute_name(attribute), value);
	default:
		return false;
	}
}

bool link_is_control(const struct node *link)
{
	AUTO(buf) struct buf label = { 0 };
	size_t visited = 0;

	controls_init();
	/* Text that only screen readers are given counts too. */
	for (const struct node *at = link;
	     at && label.len < LABEL_MAX_BYTES && visited < LABEL_MAX_BYTES;
	     at = node_walk(at, link), visited++) {
		if (node_is_text(at)) {
			buf_add_span(&label, span_first(span_trim(node_text(at)), LABEL_MAX_BYTES));
			buf_add_char(&label, ' ');
		}
		for (size_t i = 0; visited < ICON_NODES && i < at->attribute_count; i++)
			if (attribute_says_control(&at->attributes[i]))
				return true;
	}
	return label_is_command(buf_span(&label));
}
